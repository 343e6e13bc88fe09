// Predicates without metadata were loaded by format 1, or are being loaded or deleted.
OPTIONAL MATCH (metadata:AsergraphRules:Asergraph)
WITH metadata WHERE metadata IS NOT NULL OR EXISTS { (:Predicate:Asergraph) }
RETURN coalesce(metadata.content, '') AS content, coalesce(metadata.version, '') AS version
