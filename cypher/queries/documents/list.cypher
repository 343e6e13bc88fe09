MATCH (candidate:CorpusDocument)
WHERE ($source IS NULL OR candidate.source = $source) AND ($id IS NULL OR candidate.document = $id)
  AND {{meets_conditions}}
RETURN candidate.source AS source, candidate.document AS id, candidate.metadata AS metadata, candidate.id AS key
ORDER BY source, id, candidate.copy SKIP $offset LIMIT $limit
