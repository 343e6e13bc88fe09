-- Runs once for each view of plan_attachments.sql.
COPY (
    SELECT CASE WHEN sign > 0 THEN 'add_attachments' WHEN sign < 0 THEN 'delete_nodes' ELSE 'merge_attachments' END AS step,
        getvariable('label') AS type, struct_pack(*COLUMNS(* EXCLUDE (sign))) AS properties
    FROM query_table(getvariable('view'))
) TO (getvariable('directory')) (
    FORMAT parquet, PARTITION_BY (step, type), FILENAME_PATTERN getvariable('pattern'), FILE_EXTENSION 'rows', OVERWRITE_OR_IGNORE
);
