-- The concepts of one partition whose outgoing edges differ from the loaded ones, with all of those edges.
CREATE OR REPLACE TABLE changed_edges AS
WITH resolved AS (
    SELECT head AS key, type, coalesce(variants.id, concepts.id) AS tail, weight, size
    FROM concept_edges edge JOIN concepts ON concepts.key = edge.tail
    LEFT JOIN variants ON variants.key = edge.tail AND variants.slots = edge.slots
    WHERE head % getvariable('partition_count') = getvariable('partition')
), grouped AS (
    SELECT key, list({type: type, tail: tail, weight: weight, size: size} ORDER BY type, tail) AS edges
    FROM resolved GROUP BY key
), heads AS (
    SELECT id, coalesce(edges, []) AS edges, if(edges IS NULL, 0, compute_digest(edges)) AS edge_digest
    FROM concepts LEFT JOIN grouped USING (key) WHERE key % getvariable('partition_count') = getvariable('partition')
)
SELECT heads.* FROM heads LEFT JOIN loaded USING (id) WHERE heads.edge_digest <> coalesce(loaded.edge_digest, 0);
