UNWIND $rows AS row
MATCH (premise:Predicate:Asergraph {text: row.premise}), (hypothesis:Predicate:Asergraph {text: row.hypothesis})
USING INDEX SEEK premise:Predicate(text)
USING INDEX SEEK hypothesis:Predicate(text)
CREATE (premise)-[:Entails {score: row.score}]->(hypothesis)
