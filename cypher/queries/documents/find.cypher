UNWIND $keys AS key
MATCH (candidate:CorpusDocument {id: key}) USING INDEX SEEK candidate:CorpusDocument(id)
RETURN candidate.source AS source, candidate.document AS id, candidate.metadata AS metadata, key
ORDER BY candidate.copy
