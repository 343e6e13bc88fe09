// Equation 3. $inverses is empty unless edges also count in reverse. UNION counts a symmetric self-loop once.
MATCH (head:Eventuality {id: $head}) USING INDEX SEEK head:Eventuality(id)
MATCH (tail:Eventuality {id: $tail}) USING INDEX SEEK tail:Eventuality(id)
CALL (head, tail) {
  MATCH (head)-[e:<<types>>]->(tail) RETURN type(e) AS relation, e
  UNION
  WITH * WHERE $inverses <> {}
  CALL (head, tail) { MATCH (head)<-[e:<<types>>]-(tail) RETURN e }
  RETURN $inverses[type(e)] AS relation, e
}
WITH [relation] AS relations, collect([key IN $share_keys | e[key]]) AS shares,
  sum(reduce(sum = 0.0, key IN $weights | sum + coalesce(e[key], 0.0))) AS weight
WHERE weight > 0 AND relations[0] IS NOT NULL
WITH collect([relations, shares, weight]) AS rows, sum(weight) AS total
UNWIND rows AS row
WITH row[0] AS relations, row[1] AS shares, row[2] / total AS probability, round(log(row[2]) * $precision) AS level
ORDER BY level DESC, relations SKIP $offset LIMIT $limit
RETURN {relations: relations, probability: probability, level: level, shares: shares}
