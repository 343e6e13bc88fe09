-- The concept nodes of one partition. Lists cannot spill to disk, so they are built for one partition at a time.
CREATE OR REPLACE TABLE expected AS
WITH totals AS (
    SELECT key, list(id ORDER BY salience DESC, frequency DESC, id) AS instances, count(*) AS size,
        sum(frequency::amount)::DOUBLE AS frequency
    FROM instances WHERE key % getvariable('partition_count') = getvariable('partition') GROUP BY key
), properties AS (
    SELECT id, text, text AS name, size, frequency, instances, NULL AS same_as FROM totals JOIN concepts USING (key)
    UNION ALL
    SELECT DISTINCT variants.id, variants.text, variants.text, size, frequency, NULL, concepts.id
    FROM totals JOIN concepts USING (key) JOIN variants USING (key)
)
SELECT *, compute_digest((size, frequency, instances)) AS digest FROM properties;
