// A concept lists its most salient instances first.
UNWIND $ids AS id
MATCH (concept:Concept:Asergraph {id: id})
USING INDEX SEEK concept:Concept(id)
RETURN id, COLLECT {
  UNWIND concept.instances[..$scan_limit] AS instance_id
  MATCH (node:Eventuality {id: instance_id})
  USING INDEX SEEK node:Eventuality(id)
  WITH node, reduce(sum = 0.0, key IN $sum_keys | sum + coalesce(node[key], 0.0)) AS total_weight
  WHERE total_weight > 0
  RETURN node {.id, .text, .name, .pattern, .frequency, .negated, .structure, total_weight} LIMIT $limit
} AS instances
