// A further column. If there is no result, it lists the head's edges unless they are many, which saves a round trip.
, CASE WHEN size(rows) = 0 THEN COLLECT {
  MATCH (node:Eventuality {id: $head}) USING INDEX SEEK node:Eventuality(id)
  WHERE COUNT { (node)--() } <= $max_listed_edges
  RETURN {keys: keys(node), out: [(node)-[e]->() | type(e)], in: [(node)<-[e]-() | type(e)]}
}[0] END AS edge_types
