WITH node_id, collect(DISTINCT document_key) AS document_keys
ORDER BY size(document_keys) DESC, node_id LIMIT $limit
RETURN collect([node_id, document_keys]) AS nodes
