CREATE OR REPLACE TABLE planned_edges AS
WITH listed AS (
    SELECT head, type, tail, nullif(to_double(COLUMNS('^(weight|hedged)_.*')), 0) AS '\0',
        list_value(*COLUMNS('^weight_')) AS weights, list_value(*COLUMNS('^(weight|hedged)_')) AS shares
    FROM edge_shares
), weighted AS (
    SELECT * EXCLUDE (weights, shares), to_double(list_sum(weights)) AS weight,
        if(
            list_bool_and([fits_double(share) FOR share IN shares IF share > 0]) IS NOT false,
            NULL,
            shares.apply(lambda share, index: getvariable('share_keys')[index] || '=' || format_amount(nullif(share, 0)))
                .list_sort().array_to_string(' ')
        ) AS tally
    FROM listed
)
SELECT *, weight > 1 OR least(head, tail) < getvariable('ranked_id_bound') AS ranked
FROM weighted LEFT JOIN (FROM edge_evidence UNION ALL FROM refilled_evidence) USING (head, type, tail);

DROP TABLE edge_shares;
DROP TABLE edge_citations;

-- The changes to the graph's statistics.
SELECT 'by_type', type, sum(change)
FROM (SELECT type, 1 AS change FROM planned_edges WHERE weight > 0 UNION ALL SELECT type, -1 FROM old_edges)
GROUP BY type
UNION ALL
SELECT 'by_origin', substr(key, len('weight_') + 1), sum(change)
FROM (
    FROM (SELECT count(COLUMNS('^weight_.*')) AS '\0' FROM planned_edges) UNPIVOT (change FOR key IN (COLUMNS(*)))
    WHERE change > 0
    UNION ALL BY NAME SELECT unnest(keys) AS key, -1 AS change FROM old_edges
)
WHERE key LIKE 'weight%' GROUP BY key;
