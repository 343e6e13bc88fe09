-- The stored forms of the eventualities that are still in the graph, even if their parse has changed.
CREATE VIEW updated_forms AS FROM parquet(getvariable('stored_form_files')) SEMI JOIN nodes USING (id);
