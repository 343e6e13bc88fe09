-- The fields of `StoredEdges`. A causal construction whose reason is a clause states a purpose or a means.
WITH statements AS (
    -- An imported edge has no pages, so each unit of its weight, up to five, counts as a source.
    SELECT head, number, type, tail, origin, source, unnest(range(least(greatest(floor(weight), 1), 5)::INTEGER)) AS copy
    FROM parquet(getvariable('edge_files')) JOIN relation_types USING (type) WHERE is_discourse
), noun_phrases AS (
    SELECT id AS noun_phrase FROM nodes WHERE pattern = getvariable('noun_phrase_pattern')
)
SELECT DISTINCT h.row AS edge_heads, t.row AS edge_tails, number AS edge_types,
    (hash(source, copy) >> 32)::UINTEGER AS edge_sources,
    type = 'Reason' AND origin = 'construction' AND noun_phrase IS NULL AS is_purpose
FROM statements JOIN meaning_nodes h ON h.node = hash(head) JOIN meaning_nodes t ON t.node = hash(tail)
LEFT JOIN noun_phrases ON noun_phrase = tail
ORDER BY ALL;
