-- A stored node's amounts are those in its tally, and otherwise the values of its properties.
CREATE OR REPLACE TABLE node_amounts AS
WITH active AS (FROM old_nodes WHERE NOT retired),
tallied AS (
    SELECT id, entry[1] AS kind, entry[2] AS key, entry[3]::amount AS amount, text
    FROM (SELECT id, text, unnest(from_json(tally, '[["VARCHAR"]]')) AS entry FROM active)
), totals AS (
    SELECT id, text, name, encode_shape(negated, structure, pattern) AS shape, coalesce(total, to_amount(frequency)) AS total
    FROM active LEFT JOIN (SELECT id, sum(amount) AS total FROM tallied WHERE kind = 'name' GROUP BY id) USING (id)
), properties AS (
    SELECT id, 'name' AS kind, name AS key, total AS amount, text FROM totals
    UNION ALL SELECT id, 'shape', shape, total, text FROM totals
    UNION ALL SELECT id, 'sum', unnest(keys), to_amount(unnest(sums)), text FROM active
)
SELECT id, kind, key, sum(amount) AS amount, any_value(text) AS text
FROM (FROM node_amounts UNION ALL FROM tallied UNION ALL FROM properties ANTI JOIN tallied USING (id, kind, key))
GROUP BY id, kind, key;

INSERT INTO old_edge_groups
SELECT id, coalesce([regexp_replace(key, getvariable('origin_suffix_pattern'), '') FOR key IN keys], [])
FROM (SELECT DISTINCT id FROM node_amounts) LEFT JOIN old_nodes USING (id);

SELECT id FROM node_amounts WHERE amount < 0 LIMIT 1;
