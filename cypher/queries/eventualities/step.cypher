WITH reached AS node, score, reduce(sum = 0.0, key IN $sums[<<hop>>] | sum + coalesce(reached[key], 0.0)) AS total
WHERE total > 0
WITH node, score / total AS share
CALL (node) { MATCH (node)-[e:<<type>>]->(next) RETURN e, next }
WITH next AS reached, sum(share *
  CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END) AS score
WHERE score > 0
