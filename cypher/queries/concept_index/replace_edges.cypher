// A head's edges and their digest change in one transaction, so an interrupted run leaves no head half updated.
// Without SEEK, an index that was last sampled while empty is scanned for each row.
UNWIND $rows AS row
MATCH (head:Concept:Asergraph {id: row.id})
USING INDEX SEEK head:Concept(id)
SET head.edge_digest = row.edge_digest
WITH head, row
CALL (head) {
  MATCH (head)-[old]->(:Concept:Asergraph) WHERE type(old) IN $relation_types AND old.size IS NOT NULL
  DELETE old
}
WITH head, row
UNWIND row.edges AS edge
MATCH (tail:Concept:Asergraph {id: edge.tail})
USING INDEX SEEK tail:Concept(id)
CREATE (head)-[:$(edge.type) {weight: edge.weight, size: edge.size}]->(tail)
