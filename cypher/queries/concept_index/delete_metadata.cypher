MATCH (metadata:AsergraphIndex:Asergraph)
DETACH DELETE metadata
