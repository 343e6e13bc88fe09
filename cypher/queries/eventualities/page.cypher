WITH reached AS node, level, score, score_sum
ORDER BY level DESC, node.id SKIP $offset LIMIT $limit
RETURN {node: node {.id, .text, .name, .pattern, .frequency, .negated}, probability: score, level: level,
  normalized: score / score_sum}
