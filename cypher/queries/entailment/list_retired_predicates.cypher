// A rebuild retires a format 1 predicate under its text, since it has no id.
MATCH (node:AsergraphRetired {label: 'Predicate'}) WHERE node.text IS NOT NULL
RETURN node.text
