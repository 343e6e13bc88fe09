// Creates nodes of a label that has no edges, reusing the retired node where a user's edge kept one.
UNWIND $rows AS row
OPTIONAL MATCH (retired:AsergraphRetired {id: row.properties.id}) USING INDEX SEEK retired:AsergraphRetired(id)
WHERE retired.label = $type AND coalesce(retired.dataset = row.properties.dataset, true)
FOREACH (_ IN CASE WHEN retired IS NULL THEN [1] END | CREATE (node:<<type>>:Asergraph) SET node = row.properties)
FOREACH (_ IN CASE WHEN retired IS NOT NULL THEN [1] END |
  REMOVE retired:AsergraphRetired SET retired:<<type>>, retired = row.properties)
