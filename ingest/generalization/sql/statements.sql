-- Each statement of an edge. `source` identifies about a page of text: statements on one page are not independent.
CREATE VIEW statements AS
SELECT relation.head, relation.type, relation.tail, origin, to_double(confidence) AS weight,
    hash(part_key, passage_start // 2000) AS source
FROM shard_relations
UNION ALL
SELECT head, type, tail, origin, to_double(amount), hash(head, tail) FROM imported_edges;
