// Keys are hashes, so the first in their index are a uniform sample.
MATCH (candidate:CorpusDocument) WHERE candidate.id IS NOT NULL AND {{meets_conditions}}
WITH candidate ORDER BY candidate.id LIMIT $limit
RETURN candidate.source AS source, candidate.metadata AS metadata, count(*) AS document_count
