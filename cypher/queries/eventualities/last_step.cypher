// The last step of equation 2 and its page, without summing all the edges of hubs, which are the nodes whose weights
// sum to more than $hub_weight. The other nodes' edges and a prefix of each hub's ranked edges give lower bounds. The
// unread edges add at most `bound` to any score, so only the candidates that could then enter the page are completed.
// No unseen node's score exceeds `bound`, or equals it with an id up to `bound_id`.
WITH reached AS node, score, reduce(sum = 0.0, key IN $sums[<<hop>>] | sum + coalesce(reached[key], 0.0)) AS total
WHERE total > 0
WITH sum(score) AS score_sum,
  collect(CASE WHEN total <= $hub_weight THEN [node, score / total] END) AS small_nodes,
  collect(CASE WHEN total > $hub_weight THEN [node, score / total, total] END) AS hubs
WHERE score_sum > 0
CALL (hubs) {
  UNWIND hubs AS hub
  WITH hub[0].id AS hub_id, hub[1] AS share
  WITH share, COLLECT {
    MATCH ()-[e:<<type>>]->() USING INDEX SEEK e:<<type>>(head, rank, tail)
    WHERE e.head = hub_id AND e.rank <= -1 AND e.tail IS NOT NULL
    RETURN e ORDER BY e.head, e.rank, e.tail LIMIT $ranked_limit
  } AS ranked
  WITH share, ranked, ranked[$ranked_limit - 1] AS last
  RETURN collect([share, ranked]) AS prefixes, sum(share * coalesce(-last.rank, 1)) AS bound, max(last.tail) AS bound_id
}
CALL (small_nodes, prefixes) {
  CALL (small_nodes, prefixes) {
    UNWIND small_nodes AS entry
    WITH entry[0] AS node, entry[1] AS share
    CALL (node) { MATCH (node)-[e:<<type>>]->(next) RETURN e, next }
    RETURN e, next, share, 1 AS is_small
    UNION ALL
    UNWIND prefixes AS prefix
    UNWIND prefix[1] AS e
    RETURN e, endNode(e) AS next, prefix[0] AS share, 0 AS is_small
  }
  WITH next, is_small, share *
    CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END AS part
  WITH next, sum(part) AS lower_bound, sum(part * is_small) AS small_score
  RETURN collect(next) AS nodes, collect(lower_bound) AS lower_bounds, collect(small_score) AS small_scores
}
CALL (hubs, bound, nodes, lower_bounds, small_scores) {
  WITH coalesce(COLLECT {
    UNWIND lower_bounds AS lower_bound RETURN lower_bound ORDER BY lower_bound DESC SKIP $offset + $limit - 1 LIMIT 1
  }[0], 0.0) AS threshold
  WHERE bound <= threshold * (1 + $tolerance)
  WITH [index IN range(0, size(nodes) - 1) WHERE lower_bounds[index] + bound >= threshold * (1 - $tolerance)] AS indexes
  WITH indexes, [index IN indexes | nodes[index]] AS candidates
  // A lookup between two nodes reads the edges of one of them, so it beats a scan only if the candidates have few.
  WITH indexes, candidates, reduce(cost = 0, next IN CASE WHEN size(hubs) > 0 THEN candidates ELSE [] END |
    cost + $lookup_cost + COUNT { ()-[:<<type>>]->(next) }) AS lookups_cost
  CALL (hubs, nodes, small_scores, indexes, candidates, lookups_cost) {
    UNWIND indexes AS index
    RETURN nodes[index] AS next, small_scores[index] AS part
    UNION ALL
    UNWIND hubs AS hub
    WITH hub[0] AS node, hub[1] AS share, hub[2] > lookups_cost AS is_looked_up
    CALL (node, is_looked_up, candidates) {
      UNWIND CASE WHEN is_looked_up THEN candidates END AS next
      CALL (node, next) { MATCH (node)-[e:<<type>>]->(next) RETURN e }
      RETURN e, next
      UNION ALL
      WITH * WHERE NOT is_looked_up
      CALL (node, candidates) { MATCH (node)-[e:<<type>>]->(next) WHERE next IN candidates RETURN e, next }
      RETURN e, next
    }
    RETURN next, share *
      CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END AS part
  }
  WITH next AS node, sum(part) AS score
  WHERE score > 0
  WITH node, score, round(log(score) * $precision) AS level
  ORDER BY level DESC, node.id SKIP $offset LIMIT $limit
  RETURN collect([node {.id, .text, .name, .pattern, .frequency, .negated}, score, level]) AS page
}
RETURN {
  bound: CASE WHEN bound > 0 THEN round(log(bound) * $precision) END,
  bound_id: coalesce(bound_id, ''),
  rows: [row IN page | {node: row[0], probability: row[1], normalized: row[1] / score_sum, level: row[2]}]
}
