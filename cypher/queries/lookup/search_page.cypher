WITH node SKIP $offset LIMIT $limit
RETURN node {.id, .text, .name, .pattern, .frequency, .negated}
