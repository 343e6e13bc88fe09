// The eventualities of $ids and their highest-weight edges, for Neo4j Browser to draw.
MATCH (node:Eventuality) WHERE node.id IN $ids
MATCH (node)-[edge:!Co_Occurrence]-(other:Eventuality)
RETURN node, edge, other ORDER BY edge.weight DESC LIMIT 25
