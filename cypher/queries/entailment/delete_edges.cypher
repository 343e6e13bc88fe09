// Deletes rules and instances, but no edge of the user's. One predicate may have too many for one transaction.
MATCH (:Predicate:Asergraph)<-[edge:Entails|HasPredicate]-(source:Asergraph)
WHERE CASE type(edge) WHEN 'Entails' THEN source:Predicate AND edge.score IS NOT NULL ELSE edge.x IS NOT NULL END
CALL (edge) { DELETE edge } IN TRANSACTIONS OF 20000 ROWS
