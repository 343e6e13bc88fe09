MATCH (node:AsergraphRetired {label: 'Predicate'}) WHERE node.text IS NOT NULL
SET node.id = $ids[node.text]
REMOVE node.text
