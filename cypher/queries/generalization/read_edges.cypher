// The heaviest edges from each start node, to any node or to one of $end_ids. A symmetric self-loop counts once.
UNWIND $start_ids AS id
MATCH (start:Eventuality {id: id})
USING INDEX SEEK start:Eventuality(id)
RETURN id, COLLECT {
  CALL (start) {
    MATCH (start)-[edge:<<types>>]->(node) RETURN edge, node, false AS is_reversed
    UNION ALL
    WITH * WHERE $include_inverses
    CALL (start) { MATCH (start)<-[edge:<<inverses>>]-(node) RETURN edge, node }
    WITH * WHERE node <> start OR NOT type(edge) IN $symmetric_types
    RETURN edge, node, true AS is_reversed
  }
  WITH * WHERE $end_ids IS NULL OR node.id IN $end_ids
  WITH edge, node, is_reversed, reduce(sum = 0.0, key IN $weight_keys | sum + coalesce(edge[key], 0.0)) AS weight
  WHERE weight > 0
  ORDER BY weight DESC, node.id, type(edge) LIMIT $limit
  RETURN [type(edge), is_reversed, weight, [key IN $share_keys | edge[key]],
    node {.id, .text, .name, .pattern, .frequency, .negated, .structure}]
} AS edges
