// Returns the request's endpoint nodes in the same record as its results: a round trip costs more than most queries.
WITH COLLECT {
  UNWIND $endpoint_ids AS id
  MATCH (node:Eventuality {id: id})
  USING INDEX SEEK node:Eventuality(id)
  RETURN node {.id, .text, .name, .pattern, .frequency, .negated}
} AS endpoints,
