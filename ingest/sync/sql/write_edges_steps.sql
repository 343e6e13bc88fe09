COPY (
    SELECT
        CASE
            WHEN old_weight IS NULL THEN 'create_edges' WHEN weight = 0 THEN 'delete_edges'
            WHEN weight < old_weight THEN 'shrink_edges' ELSE 'grow_edges'
        END AS step,
        type, head, tail,
        struct_pack(
            weight, *COLUMNS('^(weight|hedged)_'), head := if(ranked, head, NULL), tail := if(ranked, tail, NULL),
            rank := if(ranked, -weight, NULL), tally := tally, evidence := evidence, citation_count := citation_count
        ) AS properties
    FROM planned_edges LEFT JOIN (SELECT head, type, tail, weight AS old_weight FROM old_edges) USING (head, type, tail)
) TO (getvariable('directory')) (
    FORMAT parquet, PARTITION_BY (step, type), FILENAME_PATTERN getvariable('pattern'), FILE_EXTENSION 'rows', OVERWRITE_OR_IGNORE
);
