// Deletes `node`, whose own edges are already deleted. If a user has given it an edge or a label, it is retired
// instead: it keeps only its key and the name of its label, and is revived if a later load creates it again.
WITH node, [label IN labels(node) WHERE label IN $owned_labels][0] AS label
WITH node, label, size(labels(node)) > 2 OR EXISTS { (node)--() } AS referenced
FOREACH (_ IN CASE WHEN referenced AND label IS NOT NULL THEN [1] END |
  REMOVE node:$(label)
  SET node:AsergraphRetired, node = node {.id, .dataset, label: label, text: CASE WHEN node.id IS NULL THEN node.text END})
FOREACH (_ IN CASE WHEN NOT referenced THEN [1] END | DELETE node)
