MATCH (predicate:Predicate:Asergraph)
RETURN predicate.text
