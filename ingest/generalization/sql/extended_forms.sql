-- The stored forms that are still valid, and those just computed for `pending_nodes`.
CREATE VIEW updated_forms AS
FROM parquet(getvariable('stored_form_files')) SEMI JOIN nodes USING (id, shape)
UNION ALL
FROM parquet(getvariable('new_form_files'));
