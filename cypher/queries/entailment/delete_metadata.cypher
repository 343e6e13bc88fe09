MATCH (metadata:AsergraphRules:Asergraph)
DETACH DELETE metadata
