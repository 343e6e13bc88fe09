// Binds `edge` for each row. An edge with none of $weight_keys is a user's.
UNWIND $rows AS row
MATCH (head:Eventuality {id: row.head}), (tail:Eventuality {id: row.tail})
USING INDEX SEEK head:Eventuality(id) USING INDEX SEEK tail:Eventuality(id)
// With both endpoints bound first, Neo4j expands from the one with the lower degree.
WITH row, head, tail SKIP 0
MATCH (head)-[edge:<<type>>]->(tail)
WHERE type(edge) = $type AND any(key IN $weight_keys WHERE edge[key] IS NOT NULL)
