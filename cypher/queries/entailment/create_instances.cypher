UNWIND $rows AS row
MATCH (eventuality:Eventuality {id: row.eventuality}), (predicate:Predicate:Asergraph {text: row.predicate})
USING INDEX eventuality:Eventuality(id)
USING INDEX SEEK predicate:Predicate(text)
CREATE (eventuality)-[:HasPredicate {x: row.x, y: row.y}]->(predicate)
