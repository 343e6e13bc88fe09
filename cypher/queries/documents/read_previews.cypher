// A chunk's id is PART-POSITION, so a document's first chunk is among those at position 0.
UNWIND $keys AS key
CALL (key) {
  CALL db.index.fulltext.queryNodes('sentence_chunk_words', 'document_key:' + key) YIELD node AS chunk
  WITH chunk WHERE chunk.id ENDS WITH '-0' AND chunk.document_key = key
  RETURN chunk ORDER BY chunk.start LIMIT 1
}
RETURN key, left(chunk.text, $length) AS text
