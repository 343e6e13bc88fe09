-- `step` is the abstraction level: 0 is the slotted form.
CREATE VIEW forms AS SELECT *, hash(id) AS node, hash(concept) AS key FROM parquet(getvariable('form_files'));

SET VARIABLE keep_all = (SELECT count(*) <= getvariable('max_unpruned_eventualities') FROM nodes);

-- A concept with one instance pools nothing. It is kept only if it is the core form of a node with a discourse edge.
CREATE TABLE kept_keys AS
SELECT key FROM forms LEFT JOIN node_salience USING (node) GROUP BY key
HAVING getvariable('keep_all') OR count(*) > 1 OR bool_or(core AND salience IS NOT NULL);

CREATE TABLE instances AS
SELECT key, id, node, people, core, frequency, coalesce(salience, 0) AS salience
FROM (FROM forms SEMI JOIN kept_keys USING (key)) JOIN nodes USING (id) LEFT JOIN node_salience USING (node);

CREATE TABLE concepts AS SELECT DISTINCT key, concept AS id, text FROM forms SEMI JOIN kept_keys USING (key);

-- Each edge, once for each pair of concepts that its ends are instances of.
CREATE VIEW instance_edges AS
SELECT h.key AS head, type, t.key AS tail, weight, h.people AS head_people, t.people AS tail_people, tail_may_lead,
    h.core AND t.core AND is_discourse AS is_required
FROM edges JOIN relation_types USING (type)
JOIN instances h ON h.node = edges.head JOIN instances t ON t.node = edges.tail;

CREATE TABLE people_pairs AS
SELECT DISTINCT head_people, tail_people, tail_may_lead FROM instance_edges
WHERE head_people <> '' AND tail_people <> '';

-- Python fills it from `people_pairs`. `slots` numbers the tail's people as the head does; empty if nothing changes.
CREATE TABLE alignments (head_people VARCHAR, tail_people VARCHAR, tail_may_lead BOOLEAN, slots TINYINT[]);
