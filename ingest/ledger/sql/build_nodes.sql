-- A node takes its most frequent name and shape. A tie goes to the first in code-point order.
CREATE OR REPLACE TABLE nodes AS
WITH names AS (
    SELECT id, any_value(text) AS text, arg_min(key, (-amount, key)) AS name, sum(amount) AS total, count(*) AS name_count
    FROM node_amounts WHERE kind = 'name' AND amount > 0 GROUP BY id
), shapes AS (
    SELECT id, arg_min(key, (split_part(key, ';', 2) = '', -amount, key)).split(';') AS shape, count(*) AS shape_count
    FROM node_amounts WHERE kind = 'shape' AND amount > 0 GROUP BY id
)
SELECT id, text, name, array_to_string(shape[3:], ';') AS pattern, shape[1] <> '' AS negated, shape[2] AS structure,
    to_frequency(total) AS frequency, name_count, shape_count
FROM names JOIN shapes USING (id);
