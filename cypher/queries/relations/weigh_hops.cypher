// Converts each middle node's edges from the head and to the tail into [relation, weight] pairs.
WITH * WHERE size(first_hops) > 0 AND size(second_hops) > 0
WITH head,
  [e IN first_hops | [type(e), reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))]] AS first_hops,
  [e IN second_hops | [type(e), reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))]] AS second_hops
