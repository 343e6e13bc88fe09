// retire_or_delete follows.
UNWIND $rows AS row
MATCH (node:<<type>> {id: row.properties.id}) USING INDEX SEEK node:<<type>>(id)
WHERE node:Asergraph AND (NOT node:Alias OR node.dataset = row.properties.dataset)
CALL (node) {
  MATCH (node)-[edge:HasPredicate]->(:Predicate&Asergraph) WHERE edge.x IS NOT NULL
  DELETE edge
}
