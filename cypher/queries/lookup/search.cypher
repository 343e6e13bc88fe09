// Lucene's score ignores frequency, so the hits are reranked within tiers of increasing size. Which of several tied
// hits Lucene returns depends on the limit, so the tier sizes are constants, and pages neither overlap nor leave gaps.
// The nodes of $exact_ids come first, however many others match. search_page follows.
CALL () {
  UNWIND $tier_sizes AS tier_size
  CALL db.index.fulltext.queryNodes('eventuality_words', $lucene_query, {limit: tier_size}) YIELD node, score
  RETURN node, tier_size, score
  UNION ALL
  UNWIND $exact_ids AS id
  MATCH (node:Eventuality {id: id}) USING INDEX SEEK node:Eventuality(id)
  RETURN node, 0 AS tier_size, 0.0 AS score
}
WITH node, min(tier_size) AS tier, max(score) AS score
ORDER BY tier, toLower(node.name) = $text DESC, score * (1 + $frequency_boost * log(1 + node.frequency)) DESC, node.id
