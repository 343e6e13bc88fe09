UNWIND $rows AS row
MATCH (node:Eventuality {id: row.properties.id}) USING INDEX SEEK node:Eventuality(id)
SET node += row.properties, node += coalesce(row.sums, {})
