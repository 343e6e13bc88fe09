CREATE VIEW imported_nodes AS FROM parquet(getvariable('eventualities')) JOIN imports USING (dataset);
CREATE VIEW all_aliases AS FROM parquet(getvariable('aliases')) JOIN imports USING (dataset);

-- A format 1 dataset has no `hedged_amount` column. The empty branch supplies it.
CREATE VIEW imported_edges AS
FROM (
    FROM read_parquet(getvariable('edges'), hive_partitioning = false, union_by_name = true)
    UNION ALL BY NAME SELECT NULL::amount AS hedged_amount WHERE false
) JOIN imports USING (dataset);
