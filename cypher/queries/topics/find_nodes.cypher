// Lucene yields short texts first. The sums tell which hits have causal edges without expanding any.
CALL db.index.fulltext.queryNodes('eventuality_words', $lucene_query, {limit: $scan_limit}) YIELD node
WITH collect(node) AS hits
RETURN size(hits) AS hit_count, COLLECT {
  UNWIND hits AS node
  WITH node WHERE any(key IN $sum_keys WHERE node[key] > 0)
  RETURN [node.id, node.text, node.name, node.pattern, node.negated, node.structure] LIMIT $limit
} AS nodes
