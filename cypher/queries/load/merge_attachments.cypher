// MERGE takes no index hint, and would scan a label that was empty when the query was planned.
UNWIND $rows AS row
OPTIONAL MATCH (stored:<<type>> {id: row.properties.id}) USING INDEX SEEK stored:<<type>>(id)
FOREACH (_ IN CASE WHEN stored IS NULL THEN [1] END | CREATE (node:<<type>>:Asergraph) SET node = row.properties)
SET stored = row.properties
