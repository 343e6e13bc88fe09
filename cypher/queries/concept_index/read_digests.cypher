MATCH (node:<<label>>:Asergraph)
USING INDEX SEEK node:<<label>>(id)
WHERE node.id STARTS WITH $prefix
RETURN collect(node.id) AS id, collect(node.digest) AS digest, collect(coalesce(node.edge_digest, 0)) AS edge_digest
