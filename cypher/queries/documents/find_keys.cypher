MATCH (candidate:CorpusDocument) WHERE {{meets_conditions}}
RETURN candidate.id LIMIT $limit
