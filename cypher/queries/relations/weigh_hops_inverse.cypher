// As weigh_hops, but each edge also counts in reverse as $inverses maps its type. A symmetric self-loop counts once.
WITH * WHERE size(first_hops) > 0 AND size(second_hops) > 0
WITH head, [hop IN [[head, first_hops], [middle, second_hops]] |
  [e IN hop[1] WHERE startNode(e) = hop[0] |
    [type(e), reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))]] +
  [e IN hop[1] WHERE endNode(e) = hop[0] AND $inverses[type(e)] IS NOT NULL
      AND (startNode(e) <> hop[0] OR $inverses[type(e)] <> type(e)) |
    [$inverses[type(e)], reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))]]
] AS hops
WITH head, hops[0] AS first_hops, hops[1] AS second_hops
