// Binds every `edge` between asergraph's nodes. `owned` is true if asergraph created it, and false if a user did.
MATCH (head:Asergraph)-[edge]->(tail:Asergraph)
WITH edge, CASE
  WHEN head:Eventuality AND tail:Eventuality
    THEN type(edge) IN $relation_types AND any(key IN $weight_keys WHERE edge[key] IS NOT NULL)
  WHEN head:Concept AND tail:Concept THEN type(edge) IN $relation_types AND edge.size IS NOT NULL
  WHEN head:Eventuality AND tail:Predicate THEN edge:HasPredicate AND edge.x IS NOT NULL
  WHEN head:Predicate AND tail:Predicate THEN edge:Entails AND edge.score IS NOT NULL
  ELSE false
END AS owned
