COPY (SELECT id, text, source, document, document_key, start AS "start:long" FROM planned_passages)
TO (getvariable('directory') || '/passages' || getvariable('suffix')) (FORMAT csv);

COPY (SELECT id, eventuality, dataset FROM planned_aliases)
TO (getvariable('directory') || '/aliases' || getvariable('suffix')) (FORMAT csv);

COPY (
    SELECT id, source, document, copy AS "copy:long", metadata, array_to_string(terms, ';') AS "terms:string[]"
    FROM planned_documents
) TO (getvariable('directory') || '/documents' || getvariable('suffix')) (FORMAT csv);

COPY (
    SELECT id, document_key, start AS "start:long", text, array_to_string(bounds, ';') AS "bounds:long[]",
        first_mention AS "first_mention:long", mentions, array_to_string(centers, ';') AS "centers:long[]"
    FROM planned_chunks
) TO (getvariable('directory') || '/chunks' || getvariable('suffix')) (FORMAT csv);

COPY (
    SELECT id, document_key, passage, type, origin, confidence AS "confidence:double", hedged AS "hedged:boolean",
        tail_mention AS "tail_mention:long", cause, effect
    FROM planned_relation_mentions
) TO (getvariable('directory') || '/relation-mentions' || getvariable('suffix')) (FORMAT csv);
