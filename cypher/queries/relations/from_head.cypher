MATCH (head:Eventuality {id: $head}) USING INDEX SEEK head:Eventuality(id)
MATCH (tail:Eventuality {id: $tail}) USING INDEX SEEK tail:Eventuality(id)
CALL (head) { MATCH (head)-[e:<<types>>]<<arrow>>(middle) RETURN middle, collect(e) AS first_hops }
CALL (middle, tail) { MATCH (middle)-[e:<<types>>]<<arrow>>(tail) RETURN collect(e) AS second_hops }
