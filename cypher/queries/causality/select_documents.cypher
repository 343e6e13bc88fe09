WITH document_key, collect(node_id) AS node_ids WHERE {{is_selected}}
UNWIND node_ids AS node_id
