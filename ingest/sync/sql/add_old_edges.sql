-- One column for each share key. A stored edge's shares are those in its tally, if it has one.
CREATE OR REPLACE TABLE edge_shares AS
PIVOT (
    SELECT head, type, tail, ('weight_' || origin)::share_key AS key, amount FROM relation_changes
    UNION ALL
    SELECT head, type, tail, ('hedged_' || origin)::share_key, hedged_amount FROM relation_changes WHERE hedged_amount <> 0
    UNION ALL
    SELECT head, type, tail, unnest(keys)::share_key, to_amount(unnest(shares)) FROM old_edges WHERE tally IS NULL
    UNION ALL
    SELECT head, type, tail, split_part(entry, '=', 1)::share_key, split_part(entry, '=', 2)::amount
    FROM (SELECT head, type, tail, unnest(tally.split(' ')) AS entry FROM old_edges)
)
ON key IN share_key USING sum(amount) GROUP BY head, type, tail;

CREATE OR REPLACE TABLE edge_citations AS
SELECT head, type, tail, citation, sum(occurrence_count)::BIGINT AS occurrence_count
FROM (
    SELECT head, type, tail, citation, occurrence_count FROM relation_changes WHERE citation IS NOT NULL
    UNION ALL SELECT head, type, tail, unnest(evidence), 1 FROM old_edges
    UNION ALL SELECT head, type, tail, NULL, citation_count - len(evidence) FROM old_edges WHERE citation_count IS NOT NULL
)
GROUP BY head, type, tail, citation;

-- When a truncated list loses a citation, the one that replaces it is only in the ledger.
CREATE OR REPLACE TABLE edges_to_refill AS
SELECT head, type, tail FROM old_edges
SEMI JOIN (FROM relation_changes WHERE occurrence_count < 0) USING (head, type, tail)
WHERE citation_count IS NOT NULL;

DELETE FROM edge_citations WHERE (head, type, tail) IN (SELECT (head, type, tail) FROM edges_to_refill);

CREATE OR REPLACE TABLE refilled_evidence AS SELECT head, type, tail, evidence, citation_count FROM old_edges LIMIT 0;

DROP TABLE relation_changes;

SELECT head FROM edge_shares WHERE least(*COLUMNS('^(weight|hedged)_')) < 0 LIMIT 1;
