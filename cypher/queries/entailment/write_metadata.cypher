MERGE (metadata:AsergraphRules:Asergraph)
SET metadata = $metadata
