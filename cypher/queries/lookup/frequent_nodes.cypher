// The predicate lets Neo4j read the frequency index in order, and stop after the ties of the page's last row.
MATCH (node:Eventuality) WHERE node.frequency IS NOT NULL
WITH node ORDER BY node.frequency DESC, node.id SKIP $offset LIMIT $limit
RETURN node {.id, .text, .name, .pattern, .frequency, .negated}
