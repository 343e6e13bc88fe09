MATCH (predicate:Predicate:Asergraph {core: $core})
USING INDEX SEEK predicate:Predicate(core)
RETURN predicate {.phrase, .reversed, .subject_type, .object_type},
  predicate IN COLLECT { MATCH (:Eventuality {id: $eventuality})-[:HasPredicate]->(own) RETURN own } AS has_instance,
  [(predicate)-[rule:Entails]->(other) | [other {.phrase, .reversed, .subject_type, .object_type}, rule.score]] AS entails,
  [(predicate)<-[rule:Entails]-(other) | [other {.phrase, .reversed, .subject_type, .object_type}, rule.score]] AS entailed_by
