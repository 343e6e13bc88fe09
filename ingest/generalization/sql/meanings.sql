-- A meaning is a slotted form: eventualities that differ only in people, names and numbers share one vector.
CREATE TABLE slotted AS SELECT key, text, id, node, salience FROM forms JOIN node_salience USING (node) WHERE step = 0;

CREATE TABLE meanings AS
SELECT (row_number() OVER (ORDER BY sum(salience).round(6) DESC, key) - 1)::INTEGER AS meaning, key, any_value(text) AS text
FROM slotted GROUP BY key QUALIFY meaning < getvariable('max_vectors');

CREATE TABLE meaning_nodes AS
SELECT (row_number() OVER (ORDER BY salience DESC, id) - 1)::INTEGER AS row, id, node, meaning
FROM slotted JOIN meanings USING (key);

-- The number of meanings without the limit.
SELECT count(DISTINCT key) FROM slotted;
