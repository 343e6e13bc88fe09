-- The tables of ledger format 2. triggers.sql maintains `journal` and `source_sizes`.

CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Of the sources with one content key, the lowest `sequence` owns the documents, so that equal files count once.
CREATE TABLE sources (sequence INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, content TEXT);
CREATE INDEX sources_by_content ON sources (content);

-- The paths by which a file source was ingested. They differ from its name if they contain symbolic links.
CREATE TABLE source_paths (source TEXT, path TEXT, PRIMARY KEY (source, path)) WITHOUT ROWID;

-- Names whose ingest or removal has started and not finished. `remove` accepts them like sources.
CREATE TABLE pending_sources (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- The files that were read into a named source. `text_hash` is set if the file is one document without an id.
CREATE TABLE source_files (
    source TEXT, path TEXT, content TEXT NOT NULL, text_hash TEXT, PRIMARY KEY (source, path)
) WITHOUT ROWID;
CREATE INDEX source_files_by_content ON source_files (source, content);
CREATE INDEX source_files_by_text ON source_files (source, text_hash);

-- The files that supplied the current text of each record of a named source. The path '' is a stream or a request.
CREATE TABLE document_files (
    source TEXT, document TEXT, path TEXT, PRIMARY KEY (source, document, path)
) WITHOUT ROWID;
CREATE INDEX document_files_by_path ON document_files (source, path);

-- Extracted texts. `part` hashes the text, the parser and the rules; `text_hash` hashes the text alone.
CREATE TABLE parts (
    part TEXT PRIMARY KEY, extractor TEXT NOT NULL, words INTEGER NOT NULL, skipped TEXT NOT NULL,
    unusable INTEGER NOT NULL, text_hash TEXT NOT NULL
) WITHOUT ROWID;

-- The shard with a part's row: origin 'connective' for all output of the rules, 'bootstrap' for the classifier's.
CREATE TABLE part_shards (part TEXT, origin TEXT, shard TEXT NOT NULL, PRIMARY KEY (part, origin)) WITHOUT ROWID;
CREATE INDEX part_shards_by_shard ON part_shards (shard);

-- A part at character offset `start` of a document. `copy` numbers the documents of one source that share an id.
-- `metadata` is the document's, as JSON, or null if it has none.
CREATE TABLE document_parts (
    source TEXT, document TEXT, copy INTEGER, start INTEGER, part TEXT NOT NULL, metadata TEXT,
    PRIMARY KEY (source, document, copy, start)
) WITHOUT ROWID;
CREATE INDEX document_parts_by_part ON document_parts (part);

-- The graph is the sum of these shard rows and of the imports.
CREATE VIEW units AS
SELECT source, document, copy, start, part, origin, shard, metadata FROM document_parts JOIN part_shards USING (part);

-- The units that were added (+1) or deleted (-1) since the last sync to Neo4j.
CREATE TABLE journal (
    entry INTEGER PRIMARY KEY AUTOINCREMENT, sign INTEGER,
    source TEXT, document TEXT, copy INTEGER, start INTEGER, part TEXT, origin TEXT, shard TEXT, metadata TEXT
);

-- Shard rows that may have become unreferenced.
CREATE TABLE garbage_candidates (part TEXT, shard TEXT, PRIMARY KEY (shard, part)) WITHOUT ROWID;

CREATE TABLE source_sizes (
    source TEXT, extractor TEXT, documents INTEGER, words INTEGER, PRIMARY KEY (source, extractor)
) WITHOUT ROWID;
