RESET disabled_optimizers;

-- `number` is the position in RelationType, which the stored arrays use.
CREATE TABLE relation_types (type VARCHAR, number TINYINT, is_discourse BOOLEAN, salience DOUBLE, tail_may_lead BOOLEAN);

-- `shape` identifies the parse.
CREATE VIEW nodes AS
SELECT *, md5_number_lower(coalesce(structure, '')) AS shape FROM parquet(getvariable('node_files'));

-- Hashes join faster than string ids, and in less memory. Weights are summed over all origins.
CREATE TABLE edges AS
SELECT hash(head) AS head, type, hash(tail) AS tail, sum(weight::amount) AS weight
FROM parquet(getvariable('edge_files')) GROUP BY ALL;

-- Neo4j's integers are signed. `salt` changes with each rebuild, so that no earlier digest stays valid.
CREATE MACRO compute_digest(value) AS (hash(value, getvariable('salt')) >> 1)::BIGINT;
