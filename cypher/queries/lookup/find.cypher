UNWIND range(0, size($ids) - 1) AS position
MATCH (node:Eventuality {id: $ids[position]})
USING INDEX SEEK node:Eventuality(id)
RETURN node {.id, .text, .name, .pattern, .frequency, .negated}
ORDER BY position LIMIT 1
