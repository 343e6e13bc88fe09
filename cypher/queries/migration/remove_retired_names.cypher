// In format 1 a retired node kept its name, which is text of a removed source.
MATCH (node:AsergraphRetired) WHERE node.id IS NOT NULL
REMOVE node.name
