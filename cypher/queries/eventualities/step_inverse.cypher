WITH reached AS node, score
CALL (node) {
  CALL (node) {
    MATCH (node)-[e:<<type>>]->(next) WHERE <<hop>> > 0 OR type(e) = $first_types[0] RETURN e, next
    UNION
    MATCH (node)<-[e:<<inverse>>]-(next) WHERE <<hop>> > 0 OR type(e) = $first_types[1] RETURN e, next
  }
  WITH next, CASE WHEN $all_origins THEN e.weight ELSE reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0)) END AS weight
  WHERE weight > 0
  RETURN collect([next, weight]) AS steps, sum(weight) AS total
}
UNWIND steps AS step
WITH step[0] AS reached, sum(score * step[1] / total) AS score
