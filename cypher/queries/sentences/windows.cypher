// Adds each `chunk`'s neighbors, document and relation mentions. A chunk's id is PART-POSITION, and a relation
// mention's is PART-HEAD-HASH, where HEAD is the six-digit index of its head among the part's mentions.
WITH node_id, chunk, score, split(chunk.id, '-') AS id
WITH node_id, chunk, score, id[0] + '-' AS prefix, COLLECT {
  UNWIND $offsets AS offset
  MATCH (neighbor:SentenceChunk {id: id[0] + '-' + (toInteger(id[1]) + offset)}) USING INDEX SEEK neighbor:SentenceChunk(id)
  RETURN neighbor {.start, .text, .bounds, .first_mention, .mentions, .centers} ORDER BY neighbor.start
} AS chunks
WITH node_id, chunk, score, chunks, prefix + right('000000' + chunks[0].first_mention, 6) AS first_id,
  prefix + right('000000' + (chunks[-1].first_mention + coalesce(size(chunks[-1].centers), 0)), 6) AS end_id
MATCH (document:CorpusDocument {id: chunk.document_key}) USING INDEX SEEK document:CorpusDocument(id)
RETURN node_id, chunk.start AS start, document {.id, .source, .document, .metadata}, chunks, COLLECT {
  MATCH (mention:RelationMention) USING INDEX SEEK mention:RelationMention(id) WHERE first_id <= mention.id < end_id
  RETURN [toInteger(split(mention.id, '-')[1]), mention.tail_mention, mention.type, mention.origin, mention.confidence,
    mention.hedged] ORDER BY mention.id
} AS relations
ORDER BY score DESC, chunk.id
