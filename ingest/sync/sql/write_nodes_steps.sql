COPY (
    SELECT
        CASE WHEN retired IS NULL THEN 'create_nodes' WHEN retired THEN 'revive_nodes' ELSE 'update_nodes' END AS step,
        'Eventuality' AS type, {id: id, text: text, name: name, pattern: pattern, negated: negated,
        structure: structure, frequency: frequency, tally: tally} AS properties, sums
    FROM planned_nodes
    LEFT JOIN (SELECT id, map(list(key), list(value)) AS sums FROM planned_sums GROUP BY id) USING (id)
    LEFT JOIN (SELECT id, retired FROM old_nodes) USING (id)
    UNION ALL BY NAME
    SELECT 'delete_nodes' AS step, 'Eventuality' AS type, {id: id} AS properties
    FROM old_nodes ANTI JOIN planned_nodes USING (id) WHERE NOT retired
) TO (getvariable('directory')) (
    FORMAT parquet, PARTITION_BY (step, type), FILENAME_PATTERN getvariable('pattern'), FILE_EXTENSION 'rows', OVERWRITE_OR_IGNORE
);
