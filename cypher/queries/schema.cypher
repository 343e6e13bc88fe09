CREATE CONSTRAINT eventuality_id IF NOT EXISTS FOR (n:Eventuality) REQUIRE n.id IS UNIQUE;

CREATE FULLTEXT INDEX eventuality_words IF NOT EXISTS FOR (n:Eventuality) ON EACH [n.text, n.name];

CREATE CONSTRAINT asergraph_ledger IF NOT EXISTS FOR (n:AsergraphLedger) REQUIRE n.only IS UNIQUE;

CREATE INDEX passage_id IF NOT EXISTS FOR (n:Passage) ON (n.id);

CREATE INDEX alias_id IF NOT EXISTS FOR (n:Alias) ON (n.id);

CREATE INDEX asergraph_retired_id IF NOT EXISTS FOR (n:AsergraphRetired) ON (n.id);

CREATE INDEX predicate_text IF NOT EXISTS FOR (n:Predicate) ON (n.text);

CREATE INDEX predicate_core IF NOT EXISTS FOR (n:Predicate) ON (n.core);

CREATE INDEX eventuality_frequency IF NOT EXISTS FOR (n:Eventuality) ON (n.frequency);

CREATE INDEX corpus_document_id IF NOT EXISTS FOR (n:CorpusDocument) ON (n.id);

CREATE INDEX sentence_chunk_id IF NOT EXISTS FOR (n:SentenceChunk) ON (n.id);

CREATE FULLTEXT INDEX sentence_chunk_words IF NOT EXISTS FOR (n:SentenceChunk) ON EACH [n.text, n.mentions, n.document_key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

CREATE INDEX relation_mention_id IF NOT EXISTS FOR (n:RelationMention) ON (n.id);

CREATE INDEX relation_mention_cause IF NOT EXISTS FOR (n:RelationMention) ON (n.cause, n.document_key);

CREATE INDEX relation_mention_effect IF NOT EXISTS FOR (n:RelationMention) ON (n.effect, n.document_key);
