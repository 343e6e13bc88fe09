// Estimates how many edges each strategy for finding the middle nodes reads. A lookup between two bound nodes reads
// the edges of the one with the lower degree. Degrees are stored, so counting reads no edge.
MATCH (head:Eventuality {id: $head}) USING INDEX SEEK head:Eventuality(id)
MATCH (tail:Eventuality {id: $tail}) USING INDEX SEEK tail:Eventuality(id)
WITH head, tail, COUNT { (head)-[]<<arrow>>() } AS head_degree, COUNT { ()-[]<<arrow>>(tail) } AS tail_degree
CALL (head, head_degree, tail_degree) {
  WITH * WHERE head_degree * $lookup_cost < tail_degree
  CALL (head) { MATCH (head)-[:<<types>>]<<arrow>>(middle) RETURN DISTINCT middle }
  WITH tail_degree, COUNT { (middle)-[]<<arrow>>() } AS degree
  RETURN sum(CASE WHEN degree < tail_degree THEN degree ELSE tail_degree END) AS head_cost
}
CALL (tail, head_degree, tail_degree) {
  WITH * WHERE tail_degree * $lookup_cost < head_degree
  CALL (tail) { MATCH (middle)-[:<<types>>]<<arrow>>(tail) RETURN DISTINCT middle }
  WITH head_degree, COUNT { ()-[]<<arrow>>(middle) } AS degree
  RETURN sum(CASE WHEN degree < head_degree THEN degree ELSE head_degree END) AS tail_cost
}
RETURN CASE
  WHEN head_degree * $lookup_cost < tail_degree AND head_cost < $join_cost * tail_degree THEN 'from_head'
  WHEN tail_degree * $lookup_cost < head_degree AND tail_cost < $join_cost * head_degree THEN 'from_tail'
  ELSE 'from_both'
END AS strategy
