// windows follows.
UNWIND $node_ids AS node_id
CALL (node_id) {
  CALL db.index.fulltext.queryNodes('sentence_chunk_words', '+mentions:' + node_id + $document_clause, $lucene_options)
  YIELD node AS chunk
  WITH chunk, chunk.document_key AS document_key WHERE chunk.mentions CONTAINS node_id AND {{is_selected}}
  WITH chunk LIMIT $max_candidates
  RETURN chunk ORDER BY chunk.id LIMIT $limit
}
WITH node_id, chunk, 0 AS score
