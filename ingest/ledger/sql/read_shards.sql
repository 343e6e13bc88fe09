CREATE MACRO get_document_key(source, document, copy) AS left(md5(to_json([source, document, copy::VARCHAR])), 20);

-- Each row of the `all_` views adds its signed amount to the graph.
CREATE VIEW all_documents AS
SELECT sign, get_document_key(source, document, copy) AS id, source, document, copy, metadata
FROM units WHERE start = 0 AND origin = 'connective';

-- Units that differ only in their metadata cancel. `part_key` is the same for a part's units of every origin.
CREATE VIEW unit_rows AS
SELECT units.*, text, sentences, eventualities, relations, passages
FROM parquet(getvariable('shards'))
JOIN (
    SELECT *, md5(to_json([source, document, copy::VARCHAR, start::VARCHAR, part, origin])) AS unit,
        left(md5(to_json([source, document, copy::VARCHAR, start::VARCHAR, part])), 20) AS part_key,
        get_document_key(source, document, copy) AS document_key
    FROM (SELECT sum(sign)::TINYINT AS sign, * EXCLUDE (sign, metadata) FROM units GROUP BY ALL HAVING sum(sign) <> 0)
) units USING (part, shard);

CREATE MACRO get_passage_id(unit, start, stop) AS left(md5(concat_ws(' ', unit, start, stop)), 20);

CREATE MACRO get_citation_code(origin) AS getvariable('citation_codes')[list_position(getvariable('origins'), origin)];

CREATE VIEW all_mentions AS
SELECT mention.id, mention.text, mention.name, encode_shape(mention.negated, mention.structure, mention.pattern) AS shape,
    sign::amount AS amount
FROM (SELECT sign, unnest(eventualities) AS mention FROM unit_rows)
UNION ALL
SELECT id, text, name, encode_shape(negated, structure, pattern), apply_sign(sign, amount) FROM imported_nodes;

-- A relation of a format 1 shard has a null `origin` and `hedged`: it has the origin of its unit, and is not hedged.
CREATE VIEW shard_relations AS
SELECT sign, unit, part_key, document_key, entry.*, coalesce(entry.relation.origin, origin) AS origin,
    to_amount(entry.relation.confidence) AS confidence
FROM (
    SELECT sign, origin, unit, part_key, document_key, unnest([
        {relation: r, position: i, passage_start: spans[r.passage + 1][1], passage_stop: spans[r.passage + 1][2]}
        FOR r, i IN relations
    ]) AS entry
    FROM (SELECT *, [[p.start, p.stop] FOR p IN passages] AS spans FROM unit_rows)
);

-- A citation is the origin's code, the confidence, the passage id and the connective's span in the passage.
CREATE VIEW all_relations AS
SELECT relation.head, relation.type, relation.tail, origin, apply_sign(sign, confidence) AS amount,
    if(relation.hedged, apply_sign(sign, confidence), NULL) AS hedged_amount, sign,
    concat_ws(
        ' ', if(relation.hedged, upper(get_citation_code(origin)), get_citation_code(origin)), format_amount(confidence),
        get_passage_id(unit, passage_start, passage_stop), relation.start - passage_start, relation.stop - passage_start
    ) AS citation
FROM shard_relations
UNION ALL
SELECT head, type, tail, origin, apply_sign(sign, amount), apply_sign(sign, hedged_amount), 0, NULL FROM imported_edges;

CREATE VIEW all_incoming_relations AS SELECT tail, type, origin, amount FROM all_relations;

CREATE VIEW all_passages AS
SELECT sign, get_passage_id(unit, passage.start, passage.stop) AS id, passage.text, source, document,
    document_key, start + passage.start AS start
FROM (SELECT sign, unit, source, document, document_key, start, unnest(passages) AS passage FROM unit_rows);
