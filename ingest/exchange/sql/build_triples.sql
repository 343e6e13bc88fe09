-- One row for each passage that states a selected edge, and one without a passage for each imported edge.
CREATE TABLE occurrences AS
SELECT head, type, tail, origin, to_double(amount) AS weight, coalesce(hedged_amount = amount, false) AS hedged,
    split_part(citation, ' ', 3) AS passage_id
FROM all_relations SEMI JOIN selected_edges USING (head, type, tail, origin);

CREATE TABLE cited_passages AS
SELECT passage.id AS passage_id, text AS sentence, passage.source, passage.document, start, metadata
FROM (FROM all_passages SEMI JOIN occurrences ON id = passage_id) passage
LEFT JOIN all_documents ON all_documents.id = document_key;

-- Separate statements, so that only one hash table is in memory at a time.
CREATE TABLE cited_occurrences AS FROM occurrences LEFT JOIN cited_passages USING (passage_id);
DROP TABLE occurrences;
DROP TABLE cited_passages;

CREATE TABLE occurrences_with_heads AS
SELECT cited_occurrences.*, name AS head_name, text AS head_text, structure AS head_structure
FROM cited_occurrences JOIN selected_nodes ON id = head;
DROP TABLE cited_occurrences;

CREATE TABLE triples AS
SELECT occurrences_with_heads.*, name AS tail_name, text AS tail_text, structure AS tail_structure
FROM occurrences_with_heads JOIN selected_nodes ON id = tail;
DROP TABLE occurrences_with_heads;
