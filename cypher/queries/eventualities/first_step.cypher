// As step, for the type in $first_types. Only the branch of its group runs, so most of a hub's edges are not read.
WITH reached AS node, reduce(sum = 0.0, key IN $sums[0] | sum + coalesce(reached[key], 0.0)) AS total
WHERE total > 0
WITH node, 1.0 / total AS share
CALL (node) {
  WITH * WHERE $first_group = 0 CALL (node) { MATCH (node)-[e:<<group0>>]->(next) RETURN e, next } RETURN e, next
  UNION ALL
  WITH * WHERE $first_group = 1 CALL (node) { MATCH (node)-[e:<<group1>>]->(next) RETURN e, next } RETURN e, next
  UNION ALL
  WITH * WHERE $first_group = 2 CALL (node) { MATCH (node)-[e:<<group2>>]->(next) RETURN e, next } RETURN e, next
  UNION ALL
  WITH * WHERE $first_group = 3 CALL (node) { MATCH (node)-[e:<<group3>>]->(next) RETURN e, next } RETURN e, next
}
WITH * WHERE type(e) = $first_types[0]
WITH next AS reached, sum(share *
  CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END) AS score
WHERE score > 0
