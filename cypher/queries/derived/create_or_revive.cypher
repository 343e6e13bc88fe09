// Yields a `node` for each `row`: the retired one that a user's edge kept, or else a new one.
UNWIND $rows AS row
OPTIONAL MATCH (retired:AsergraphRetired {id: row.id})
USING INDEX SEEK retired:AsergraphRetired(id)
WHERE retired.label = '<<label>>'
CALL (retired) {
  WITH * WHERE retired IS NULL
  CREATE (node:<<label>>:Asergraph)
  RETURN node
  UNION ALL
  WITH * WHERE retired IS NOT NULL
  REMOVE retired:AsergraphRetired
  SET retired:<<label>>
  RETURN retired AS node
}
