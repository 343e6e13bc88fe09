UNWIND $rows AS row
MATCH (node:<<label>>:Asergraph {id: row.id})
USING INDEX SEEK node:<<label>>(id)
SET node += row
