-- The weight properties of an edge: `weight_ORIGIN`, and `hedged_ORIGIN` for the part of it that is hedged.
CREATE TYPE share_key AS ENUM (SELECT unnest(getvariable('share_keys')));

-- The stored state, in Neo4j, of the nodes and edges that change in the current range.
CREATE TABLE old_nodes (
    id VARCHAR, owned BOOLEAN, retired BOOLEAN, text VARCHAR, name VARCHAR, pattern VARCHAR, negated BOOLEAN,
    structure VARCHAR, frequency DOUBLE, tally VARCHAR, keys VARCHAR[], sums DOUBLE[]
);
CREATE TABLE old_edges (
    head VARCHAR, type VARCHAR, tail VARCHAR, weight DOUBLE, keys VARCHAR[], shares DOUBLE[], tally VARCHAR,
    evidence VARCHAR[], citation_count BIGINT
);

-- For every node read so far, in any range: the groups of edges that it had, such as out_Result.
CREATE TABLE old_edge_groups (id VARCHAR, edge_groups VARCHAR[]);

-- Whether the amount survives a round trip through a double. If not, it is also stored as text in `tally`.
CREATE MACRO fits_double(x) AS to_amount(to_double(x)) = x;

-- Frequencies above 100 are bucketed by their first two digits, which bounds the length of the frequency curve.
CREATE MACRO get_frequency_bucket(x) AS
rpad(left(floor(x)::BIGINT::VARCHAR, 2), length(floor(x)::BIGINT::VARCHAR)::INTEGER, '0');

CREATE VIEW all_chunks AS
SELECT sign, concat(part_key, '-', chunk.position) AS id, document_key, start + chunk.start AS start, chunk.text,
    chunk.bounds, chunk.first_mention, chunk.mentions, chunk.centers
FROM (
    SELECT sign, part_key, document_key, start, unnest(split_into_chunks(
        text, [[s.start, s.stop] FOR s IN sentences], [e.id FOR e IN eventualities], [e.start FOR e IN eventualities]
    )) AS chunk
    FROM unit_rows WHERE origin = 'connective'
);

-- Ids sort by part and then by head, so those of one chunk are a range. The hash makes an id determine its properties.
CREATE VIEW all_relation_mentions AS
SELECT sign, printf('%s-%06d-%s', part_key, relation.head_index, left(md5(to_json([
        origin, position::VARCHAR, relation.type, relation.tail_index::VARCHAR, confidence::VARCHAR,
        coalesce(relation.hedged, false)::VARCHAR, get_passage_id(unit, passage_start, passage_stop)
    ])), 12)) AS id,
    document_key, get_passage_id(unit, passage_start, passage_stop) AS passage, relation.type, origin,
    to_double(confidence) AS confidence, coalesce(relation.hedged, false) AS hedged, relation.tail_index AS tail_mention,
    CASE relation.type WHEN 'Result' THEN relation.head WHEN 'Reason' THEN relation.tail END AS cause,
    CASE relation.type WHEN 'Result' THEN relation.tail WHEN 'Reason' THEN relation.head END AS effect
FROM shard_relations WHERE list_contains(getvariable('mention_types'), relation.type);
