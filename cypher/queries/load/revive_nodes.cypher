UNWIND $rows AS row
MATCH (node:AsergraphRetired {id: row.properties.id}) USING INDEX SEEK node:AsergraphRetired(id)
WHERE coalesce(node.label, 'Eventuality') = 'Eventuality'
REMOVE node:AsergraphRetired
SET node:Eventuality, node = row.properties, node += coalesce(row.sums, {})
