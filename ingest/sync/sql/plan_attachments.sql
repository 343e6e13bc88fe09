-- Attachments are the nodes that have no edges. Except for a document's metadata, an id determines the properties.
CREATE OR REPLACE VIEW planned_passages AS
SELECT id, any_value(COLUMNS(* EXCLUDE (id, sign))) AS '\0', sum(sign) AS sign
FROM passages GROUP BY id HAVING sum(sign) <> 0;

CREATE OR REPLACE VIEW planned_relation_mentions AS
SELECT id, any_value(COLUMNS(* EXCLUDE (id, sign))) AS '\0', sum(sign) AS sign
FROM relation_mentions GROUP BY id HAVING sum(sign) <> 0;

CREATE OR REPLACE VIEW planned_chunks AS FROM chunks;

-- The sign is 0 if only the metadata changes.
CREATE OR REPLACE VIEW planned_documents AS
SELECT *, encode_terms(source, coalesce(metadata, '')) AS terms
FROM (
    SELECT id, source, document, copy, any_value(metadata) FILTER (sign > 0) AS metadata, sum(sign) AS sign
    FROM (SELECT * EXCLUDE (sign), sum(sign) AS sign FROM documents GROUP BY ALL HAVING sum(sign) <> 0)
    GROUP BY ALL
);

CREATE OR REPLACE VIEW planned_aliases AS SELECT DISTINCT alias AS id, aliases.id AS eventuality, dataset, sign FROM aliases;
