// A variant such as "PersonY eat" has its instances and edges under the concept that `same_as` names.
MATCH (requested:Concept:Asergraph {id: $id})
USING INDEX SEEK requested:Concept(id)
MATCH (concept:Concept:Asergraph {id: coalesce(requested.same_as, requested.id)})
USING INDEX SEEK concept:Concept(id)
RETURN concept {.id, .text, .size, .frequency}, COLLECT {
  UNWIND concept.instances[$offset..$offset + $limit] AS id
  MATCH (node:Eventuality {id: id})
  USING INDEX SEEK node:Eventuality(id)
  RETURN node {.id, .text, .name, .pattern, .frequency, .negated}
} AS instances, COLLECT {
  MATCH (concept)-[edge]->(tail:Concept:Asergraph) WHERE type(edge) IN $relation_types AND edge.size IS NOT NULL
  RETURN {relation: type(edge), tail: tail.text, weight: edge.weight, size: edge.size}
  ORDER BY NOT type(edge) IN $discourse_types, edge.weight DESC, type(edge), tail.id SKIP $offset LIMIT $limit
} AS edges
