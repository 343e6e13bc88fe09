// Equation 1, with edges of the inverse type read in reverse. A symmetric self-loop counts once. Of a direction whose
// weights sum to more than $hub_weight, only a prefix of the ranked edges is read, and the other direction's nodes are
// looked up in it. No unseen node's level exceeds `bound`, or equals it with an id up to `bound_id`.
MATCH (head:Eventuality {id: $head}) USING INDEX SEEK head:Eventuality(id)
WITH head, reduce(sum = 0.0, key IN $sums | sum + coalesce(head[key], 0.0)) AS out_total,
  reduce(sum = 0.0, key IN $inverse_sums | sum + coalesce(head[key], 0.0)) AS in_total
WHERE out_total + in_total > 0
WITH head, out_total + in_total AS stored_total, out_total > $hub_weight AS is_out_hub, in_total > $hub_weight AS is_in_hub
WITH *, CASE WHEN is_out_hub THEN COLLECT {
  MATCH ()-[e:<<type>>]->() USING INDEX SEEK e:<<type>>(head, rank, tail)
  WHERE e.head = $head AND e.rank <= -1 AND e.tail IS NOT NULL
  RETURN e ORDER BY e.head, e.rank, e.tail LIMIT $ranked_limit
} ELSE COLLECT { MATCH (head)-[e:<<type>>]->() RETURN e } END AS outgoing, CASE WHEN is_in_hub THEN COLLECT {
  MATCH ()-[e:<<inverse>>]->() USING INDEX SEEK e:<<inverse>>(tail, rank, head)
  WHERE e.tail = $head AND e.rank <= -1 AND e.head IS NOT NULL
  RETURN e ORDER BY e.tail, e.rank, e.head LIMIT $ranked_limit
} ELSE COLLECT { MATCH (head)<-[e:<<inverse>>]-() RETURN e } END AS incoming
CALL (head, is_out_hub, is_in_hub, outgoing, incoming) {
  CALL (head, is_out_hub, is_in_hub, outgoing, incoming) {
    UNWIND outgoing + incoming AS e
    RETURN e
    UNION
    UNWIND CASE WHEN is_out_hub THEN [e IN incoming | startNode(e)] + CASE WHEN $is_symmetric THEN [head] ELSE [] END END AS node
    CALL (head, node) { MATCH (head)-[e:<<type>>]->(node) RETURN e }
    RETURN e
    UNION
    UNWIND CASE WHEN is_in_hub THEN [e IN outgoing | endNode(e)] END AS node
    CALL (head, node) { MATCH (head)<-[e:<<inverse>>]-(node) RETURN e }
    RETURN e
  }
  WITH e, CASE WHEN startNode(e) = head THEN endNode(e) ELSE startNode(e) END AS node,
    CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END AS weight
  WHERE weight > 0
  // A node has one or two edges, and a list for each node would take kilobytes.
  WITH node, sum(weight) AS weight, min(e) AS first, max(e) AS last
  WITH node, weight, first, last, round(log(weight) * $precision) AS level ORDER BY level DESC, node.id
  RETURN collect([node, weight, level, first, last])[$offset..$offset + $limit] AS page,
    sum(CASE WHEN $is_symmetric AND node = head THEN weight END) AS self_loop_weight
}
WITH page, stored_total - self_loop_weight AS total, is_out_hub, is_in_hub,
  CASE WHEN is_out_hub THEN outgoing[$ranked_limit - 1] END AS last_out,
  CASE WHEN is_in_hub THEN incoming[$ranked_limit - 1] END AS last_in
RETURN {
  bound: CASE WHEN is_out_hub OR is_in_hub THEN round($precision * log(
    CASE WHEN is_out_hub THEN coalesce(-last_out.rank, 1) ELSE 0 END +
    CASE WHEN is_in_hub THEN coalesce(-last_in.rank, 1) ELSE 0 END)) END,
  bound_id: coalesce(last_out.tail, last_in.head, ''),
  rows: [row IN page | {
    node: [node IN row[..1] | node {.id, .text, .name, .pattern, .frequency, .negated}][0],
    probability: row[1] / total,
    level: row[2],
    shares: [e IN CASE WHEN row[3] = row[4] THEN row[3..4] ELSE row[3..] END | [key IN $share_keys | e[key]]]
  }]
}
