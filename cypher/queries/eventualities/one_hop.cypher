// Equation 1, from the `near` end of the edges. Reads a prefix of that node's ranked edges. No edge outside the prefix
// outweighs its last edge, so those that still do with only the selected origins counted are `confirmed` as the first
// results. If they do not fill the page, all the node's edges of this type and direction are read.
MATCH (<<near>>:Eventuality {id: $head}) USING INDEX SEEK <<near>>:Eventuality(id)
WITH <<near>>, reduce(sum = 0.0, key IN $sums | sum + coalesce(<<near>>[key], 0.0)) AS total
WHERE total > 0
WITH <<near>>, total, COLLECT {
  MATCH ()-[e:<<type>>]->()
  // SEEK, because an index that was last sampled while empty would be scanned.
  USING INDEX SEEK e:<<type>>(<<near>>, rank, <<far>>)
  WHERE e.<<near>> = $head AND e.rank <= -1 AND e.<<far>> IS NOT NULL
  RETURN e ORDER BY e.<<near>>, e.rank, e.<<far>> LIMIT $ranked_limit
} AS ranked
WITH <<near>>, total, [e IN ranked WHERE $all_origins OR
  [-reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)), e.<<far>>] <= [last(ranked).rank, last(ranked).<<far>>]
] AS confirmed
CALL (<<near>>, confirmed) {
  UNWIND CASE WHEN size(confirmed) >= $offset + $limit THEN confirmed END AS e
  RETURN e, <<far_node>>(e) AS node
  UNION ALL
  WITH * WHERE size(confirmed) < $offset + $limit
  CALL (<<near>>) { MATCH (head)-[e:<<type>>]->(tail) RETURN e, <<far>> AS node }
  RETURN e, node
}
WITH total, e, node,
  CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END AS weight
WHERE weight > 0
WITH total, e, node, weight, round(log(weight) * $precision) AS level
ORDER BY level DESC, node.id SKIP $offset LIMIT $limit
RETURN {node: node {.id, .text, .name, .pattern, .frequency, .negated}, probability: weight / total, level: level,
  shares: [[key IN $share_keys | e[key]]]}
