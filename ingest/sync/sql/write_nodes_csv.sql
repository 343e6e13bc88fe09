-- The row with a null id gives the pivot one column even if there are no edges. The importer skips that column.
CREATE OR REPLACE TABLE sum_columns AS
PIVOT (SELECT id, key || ':double' AS header, value FROM planned_sums UNION ALL SELECT NULL, 'unused:IGNORE', NULL)
ON header USING any_value(value) GROUP BY id;

COPY (
    SELECT id AS "id:ID", name, text, pattern, negated AS "negated:boolean", frequency AS "frequency:double",
        sum_columns.* EXCLUDE (id), structure, tally
    FROM planned_nodes LEFT JOIN sum_columns USING (id)
) TO (getvariable('directory') || '/eventualities' || getvariable('suffix')) (FORMAT csv);

DROP TABLE sum_columns;
