// Two MATCH clauses, so that a self-loop can be traversed twice.
MATCH (head:Eventuality {id: $head})-[first:<<types>>]<<arrow>>(middle)
USING INDEX SEEK head:Eventuality(id)
MATCH (middle)-[second:<<types>>]<<arrow>>(tail:Eventuality {id: $tail})
USING INDEX SEEK tail:Eventuality(id)
USING JOIN ON middle
WITH head, tail, middle, collect(DISTINCT first) AS first_hops, collect(DISTINCT second) AS second_hops
