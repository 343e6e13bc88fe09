UNWIND $node_ids AS node_id
MATCH (node:Eventuality {id: node_id}) USING INDEX SEEK node:Eventuality(id)
CALL (node_id) {
  CALL db.index.fulltext.queryNodes('sentence_chunk_words', '+mentions:' + node_id + $document_clause) YIELD node AS chunk
  WITH chunk, chunk.document_key AS document_key WHERE {{is_selected}}
  RETURN sum(size(split(chunk.mentions, node_id)) - 1) AS frequency
}
RETURN node {.id, .text, .name, .pattern, .negated, frequency: toFloat(frequency)}
