UNWIND $rows AS row
MATCH (head:Eventuality {id: row.head}), (tail:Eventuality {id: row.tail})
USING INDEX SEEK head:Eventuality(id) USING INDEX SEEK tail:Eventuality(id)
CREATE (head)-[edge:$($type)]->(tail)
SET edge = row.properties
