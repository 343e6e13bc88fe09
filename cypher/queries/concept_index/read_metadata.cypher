MATCH (metadata:AsergraphIndex:Asergraph)
RETURN properties(metadata)
