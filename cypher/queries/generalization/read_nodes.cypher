UNWIND $ids AS id
MATCH (node:Eventuality {id: id})
USING INDEX SEEK node:Eventuality(id)
RETURN node {.id, .text, .name, .pattern, .frequency, .negated, .structure,
  total_weight: reduce(sum = 0.0, key IN $sum_keys | sum + coalesce(node[key], 0.0))}
