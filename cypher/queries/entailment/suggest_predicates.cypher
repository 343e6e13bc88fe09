// Ranks predicates by the total length of the $words whose first four letters start a word of their phrase.
MATCH (predicate:Predicate:Asergraph {reversed: false})
WITH predicate, reduce(length = 0, word IN $words |
  length + CASE WHEN ' ' + predicate.phrase CONTAINS ' ' + left(word, 4) THEN size(word) ELSE 0 END) AS overlap
WHERE overlap > 0
RETURN predicate.text AS text
ORDER BY overlap DESC, predicate.frequency DESC, text LIMIT $limit
