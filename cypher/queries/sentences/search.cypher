// windows follows. Lucene's scores depend on the documents that the filter omits, so they rank only where there are
// more than $max_matches. Otherwise a chunk scores by the rarity of its terms among the matches.
WITH COLLECT {
  CALL db.index.fulltext.queryNodes('sentence_chunk_words', $lucene_query, $lucene_options) YIELD node AS chunk
  WHERE $conditions = [] OR EXISTS { WITH chunk.document_key AS document_key WHERE {{is_selected}} }
  RETURN chunk LIMIT $max_matches + 1
} AS matches
CALL (matches) {
  WITH * WHERE size(matches) > $max_matches
  UNWIND range(0, size(matches[..$limit]) - 1) AS rank
  RETURN matches[rank] AS chunk, -rank AS score
UNION ALL
  WITH * WHERE 0 < size(matches) <= $max_matches
  UNWIND $terms AS term
  WITH term.weight AS weight, size(matches) AS match_count, COLLECT {
    CALL db.index.fulltext.queryNodes('sentence_chunk_words', term.lucene_query) YIELD node AS chunk
    WHERE $conditions = [] OR chunk IN matches
    RETURN chunk
  } AS hits
  UNWIND hits AS chunk
  WITH chunk, sum(toInteger(1e6 * weight * log(1 + $rarity_scale * match_count / size(hits)))) AS score
  ORDER BY score DESC, size(chunk.text), chunk.text, chunk.id LIMIT $limit
  RETURN chunk, score
}
WITH null AS node_id, chunk, score
