// A node that format 1 retired has no `label` property.
UNWIND $ids AS id
CALL (id) {
  MATCH (node:Eventuality {id: id}) USING INDEX SEEK node:Eventuality(id) RETURN node
  UNION ALL
  MATCH (node:AsergraphRetired {id: id}) USING INDEX SEEK node:AsergraphRetired(id)
  WHERE coalesce(node.label, 'Eventuality') = 'Eventuality'
  RETURN node
}
WITH id, node, [key IN keys(node) WHERE key IN $sum_keys] AS keys
RETURN id, node:Asergraph AS owned, node:AsergraphRetired AS retired, node.text AS text, node.name AS name,
  node.pattern AS pattern, node.negated AS negated, node.structure AS structure, node.frequency AS frequency,
  node.tally AS tally, keys, [key IN keys | node[key]] AS sums
