CREATE VIEW input_nodes AS FROM parquet(getvariable('input_nodes'));
CREATE VIEW input_edges AS FROM parquet(getvariable('input_edges'));
CREATE VIEW input_aliases AS FROM parquet(getvariable('input_aliases'));

CREATE TABLE ids AS SELECT DISTINCT alias, id FROM input_nodes;

SELECT
    greatest((SELECT sum(frequency) FROM input_nodes), (SELECT sum(weight) FROM input_edges), 0) AS largest_total,
    (SELECT coalesce(max(length(alias)), 0) FROM (FROM ids UNION ALL FROM input_aliases)) AS alias_length,
    (SELECT min(alias) FROM (SELECT alias FROM ids GROUP BY alias HAVING count(*) > 1)) AS ambiguous_alias;
