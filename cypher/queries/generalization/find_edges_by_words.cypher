// Edges of one type between a node that matches $start_query and one that has all $end_words.
// Lucene ranks short texts first, and those have the most edges.
CALL db.index.fulltext.queryNodes('eventuality_words', $start_query, {limit: $limit}) YIELD node AS start
MATCH (start:Asergraph)-[edge:<<type>>]-(node:Eventuality:Asergraph)
WHERE (startNode(edge) <> start) = $is_reversed AND node <> start
  AND all(word IN $end_words WHERE ' ' + node.text + ' ' CONTAINS word)
WITH start, edge, node, reduce(sum = 0.0, key IN $weight_keys | sum + coalesce(edge[key], 0.0)) AS weight
WHERE weight > 0
RETURN start {.id, .text, .name, .pattern, .frequency, .negated, .structure},
  [type(edge), $is_reversed, weight, [key IN $share_keys | edge[key]],
    node {.id, .text, .name, .pattern, .frequency, .negated, .structure}] AS edge
LIMIT $limit
