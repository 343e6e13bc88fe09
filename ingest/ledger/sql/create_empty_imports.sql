-- The relations of read_imports.sql, for a delta that has no import.
CREATE TABLE imported_nodes (
    id VARCHAR, text VARCHAR, name VARCHAR, pattern VARCHAR, negated BOOLEAN,
    structure VARCHAR, amount amount, sign TINYINT
);
CREATE TABLE imported_edges (
    head VARCHAR, type VARCHAR, tail VARCHAR, origin VARCHAR, amount amount, hedged_amount amount, sign TINYINT
);
CREATE TABLE all_aliases (dataset VARCHAR, alias VARCHAR, id VARCHAR, sign TINYINT);
