// The edges from one eventuality to another, for Neo4j Browser to draw.
MATCH (head:Eventuality {id: $head})-[edge]->(tail:Eventuality {id: $tail})
RETURN head, edge, tail
