UNWIND $rows AS row
CREATE (node:Eventuality:Asergraph)
SET node = row.properties, node += coalesce(row.sums, {})
