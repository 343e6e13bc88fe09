// The paths of one or two edges from one eventuality to another, for Neo4j Browser to draw.
MATCH (head:Eventuality {id: $head}), (tail:Eventuality {id: $tail})
MATCH path = (head)-[:!Co_Occurrence]->{1,2}(tail)
RETURN path LIMIT 25
