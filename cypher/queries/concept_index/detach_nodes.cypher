// Yields each `node` of $rows without its concept edges. Any edge that remains is the user's.
UNWIND $rows AS row
MATCH (node:<<label>>:Asergraph {id: row.id})
USING INDEX SEEK node:<<label>>(id)
CALL (node) {
  MATCH (node:Concept)-[edge]-(:Concept:Asergraph) WHERE type(edge) IN $relation_types AND edge.size IS NOT NULL
  DELETE edge
}
