CALL db.index.fulltext.queryNodes('sentence_chunk_words', $lucene_query, {limit: $limit}) YIELD node
RETURN count(*) AS hit_count
