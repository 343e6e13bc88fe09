CREATE TABLE rare_nodes AS
SELECT id FROM input_nodes WHERE getvariable('min_frequency') > 0
GROUP BY id HAVING sum(to_amount(frequency)) < to_amount(getvariable('min_frequency'));

COPY (
    SELECT getvariable('dataset') AS dataset, id, text, name, pattern, negated,
        replace(structure, ';', ',') AS structure, to_positive_amount(frequency) AS amount
    FROM input_nodes ANTI JOIN rare_nodes USING (id)
) TO (getvariable('eventualities_path')) (FORMAT parquet, COMPRESSION zstd);

COPY (
    SELECT getvariable('dataset') AS dataset, alias, id
    FROM (FROM ids UNION ALL FROM input_aliases SEMI JOIN ids USING (id)) ANTI JOIN rare_nodes USING (id)
    WHERE alias <> id
) TO (getvariable('aliases_path')) (FORMAT parquet, COMPRESSION zstd);

-- Two statements, so that only one hash table of `ids` is in memory at a time.
CREATE TABLE edges_with_head_ids AS
SELECT ids.id AS head, type, tail, origin, weight, hedged_weight, line
FROM input_edges LEFT JOIN ids ON alias = input_edges.head;

CREATE TABLE resolved_edges AS
SELECT head, type, ids.id AS tail, origin, weight, hedged_weight, line
FROM edges_with_head_ids LEFT JOIN ids ON alias = edges_with_head_ids.tail;

DROP TABLE edges_with_head_ids;

CREATE VIEW stored_edges AS
FROM resolved_edges ANTI JOIN rare_nodes heads ON heads.id = head ANTI JOIN rare_nodes tails ON tails.id = tail
WHERE head IS NOT NULL AND tail IS NOT NULL;

COPY (
    SELECT getvariable('dataset') AS dataset, head, type, tail, origin, to_positive_amount(weight) AS amount,
        to_amount(nullif(hedged_weight, 0)) AS hedged_amount
    FROM stored_edges
) TO (getvariable('edges_path')) (FORMAT parquet, COMPRESSION zstd);

SELECT
    (SELECT count(DISTINCT id) FROM ids) - (SELECT count(*) FROM rare_nodes) AS eventuality_count,
    (SELECT count(*) FROM stored_edges) AS edge_count,
    count(*) AS dangling_count,
    min(line, 100) AS dangling_lines
FROM resolved_edges WHERE head IS NULL OR tail IS NULL;
