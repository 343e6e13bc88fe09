// Format 1 ranked an edge of weight 1 by its tail's id alone. Format 2 also ranks it by its head's.
MATCH (head:Eventuality) USING INDEX SEEK head:Eventuality(id) WHERE head.id < $bound
MATCH (head)-[edge]->(tail:Eventuality&Asergraph)
WHERE head:Asergraph AND edge.rank IS NULL AND any(key IN $weight_keys WHERE edge[key] IS NOT NULL)
CALL (head, edge, tail) {
  SET edge.head = head.id, edge.tail = tail.id, edge.rank = -edge.weight
} IN TRANSACTIONS OF 10000 ROWS
