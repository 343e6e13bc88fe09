MATCH (head:Eventuality {id: $head}) USING INDEX SEEK head:Eventuality(id)
MATCH (tail:Eventuality {id: $tail}) USING INDEX SEEK tail:Eventuality(id)
CALL (tail) { MATCH (middle)-[e:<<types>>]<<arrow>>(tail) RETURN middle, collect(e) AS second_hops }
CALL (head, middle) { MATCH (head)-[e:<<types>>]<<arrow>>(middle) RETURN collect(e) AS first_hops }
