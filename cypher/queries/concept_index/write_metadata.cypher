MERGE (metadata:AsergraphIndex:Asergraph)
SET metadata = $metadata
