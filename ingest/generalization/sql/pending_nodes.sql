-- The eventualities that have no stored forms, or whose most frequent parse has changed.
CREATE TABLE pending_nodes AS
SELECT id, shape, text, structure FROM nodes
ANTI JOIN (SELECT id, shape FROM parquet(getvariable('stored_form_files')) WHERE step = 0) USING (id, shape);
