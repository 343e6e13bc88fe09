-- Ids are hexadecimal hashes, so their first four digits divide the rows evenly.
COPY (
    SELECT *,
        ('0x' || left(COLUMNS(lambda name: name = getvariable('key')), 4))::BIGINT * getvariable('range_count') // 65536 AS range
    FROM query_table(getvariable('view'))
) TO (getvariable('directory')) (
    FORMAT parquet, PARTITION_BY range, COMPRESSION lz4, ROW_GROUP_SIZE 20000, FILE_EXTENSION 'partial'
);
