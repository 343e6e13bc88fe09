-- A node is a set of amounts: one for each name, one for each shape and, in a load, one for each sum of edge weights.
CREATE OR REPLACE TABLE node_amounts AS
SELECT id, 'name' AS kind, name AS key, sum(amount) AS amount, any_value(text) AS text
FROM mentions GROUP BY id, name HAVING sum(amount) <> 0;

INSERT INTO node_amounts
SELECT id, 'shape', shape, sum(amount), NULL FROM mentions GROUP BY id, shape HAVING sum(amount) <> 0;
