// Comes between search and search_page. Rows are tested lazily, until the page is full.
CALL (node) {
  CALL db.index.fulltext.queryNodes('sentence_chunk_words', '+mentions:' + node.id + $document_clause) YIELD node AS chunk
  WITH chunk.document_key AS document_key WHERE {{is_selected}}
  RETURN document_key LIMIT 1
}
