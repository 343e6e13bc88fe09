-- A tally holds only the amounts that the node's other properties do not determine.
CREATE OR REPLACE TABLE planned_nodes AS
WITH tallies AS (
    SELECT id, to_json(list_sort(list([kind, key, format_amount(amount)])))::VARCHAR AS tally
    FROM node_amounts JOIN (SELECT id, name_count, shape_count, frequency FROM nodes) USING (id)
    WHERE amount > 0 AND CASE kind
        WHEN 'name' THEN name_count > 1 OR to_amount(frequency) <> amount
        WHEN 'shape' THEN shape_count > 1
        ELSE NOT fits_double(amount)
    END
    GROUP BY id
)
SELECT id, text, name, pattern, negated, structure, frequency, tally FROM nodes LEFT JOIN tallies USING (id);

DROP TABLE nodes;

CREATE OR REPLACE VIEW planned_sums AS
SELECT id, key, nullif(to_double(amount), 0) AS value FROM node_amounts WHERE kind = 'sum';

-- The changes to the graph's statistics.
WITH changes AS (
    SELECT pattern, frequency, 1 AS change FROM planned_nodes
    UNION ALL SELECT pattern, frequency, -1 FROM old_nodes WHERE NOT retired
)
SELECT 'by_pattern', pattern, sum(change) FROM changes GROUP BY pattern
UNION ALL SELECT 'frequency_curve', get_frequency_bucket(frequency), sum(change) FROM changes GROUP BY ALL;
