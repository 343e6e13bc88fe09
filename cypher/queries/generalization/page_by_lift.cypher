// Follows the rows `reached` and `score` of equation 2. Every result is ranked, and only one page leaves Neo4j.
WITH collect([reached, score]) AS results, sum(score) AS total_score
UNWIND results AS result
WITH result[0] AS node, result[1] AS probability, total_score
WITH node, probability, total_score, probability / (node.frequency / toFloat($occurrence_count) + $smoothing) AS lift
ORDER BY round(log(lift) * $precision) DESC, round(log(probability) * $precision) DESC, node.id
SKIP $offset LIMIT $limit
RETURN node {.id, .text, .name, .pattern, .frequency, .negated}, probability, probability / total_score AS normalized
