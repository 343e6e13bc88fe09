// Equations 4 and 5. With inverses, the head's stored sums count each symmetric self-loop twice.
WITH head, first_hops, second_hops, reduce(sum = 0.0, second IN second_hops | sum + second[1]) AS second_total
WHERE second_total > 0
UNWIND first_hops AS first
UNWIND second_hops AS second
WITH head, first[0] AS first_type, second[0] AS second_type, sum(first[1] * second[1] / second_total) AS share
WHERE share > 0
WITH head, collect([[first_type, second_type], share]) AS paths, sum(share) AS share_sum
CALL (head) {
  WITH * WHERE $inverses <> {}
  CALL (head) { MATCH (head)-[e:<<types>>]->(head) WHERE $inverses[type(e)] = type(e) RETURN e }
  RETURN sum(reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))) AS self_loop_weight
}
WITH paths, share_sum, reduce(sum = 0.0, key IN $sums | sum + coalesce(head[key], 0.0)) - self_loop_weight AS total
UNWIND paths AS row
WITH row[0] AS relations, row[1] / total AS probability, row[1] / share_sum AS normalized,
  round(log(row[1]) * $precision) AS level
ORDER BY level DESC, relations SKIP $offset LIMIT $limit
RETURN {relations: relations, probability: probability, level: level, normalized: normalized}
