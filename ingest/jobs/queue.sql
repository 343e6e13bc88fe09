-- Queue format 2.
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY, -- the order of arrival
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    documents INTEGER NOT NULL,
    progress REAL NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    crash_count INTEGER NOT NULL DEFAULT 0, -- of workers that were running the job, since its progress last increased
    outcome TEXT NOT NULL DEFAULT '{}',
    error TEXT,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    finished TEXT,
    is_legacy_failure INTEGER NOT NULL DEFAULT 0 -- failed under format 1, which did not mark superseded documents
);

CREATE INDEX jobs_by_state ON jobs (state, number);

-- A separate table, so that a progress update does not rewrite the documents. Only unfinished jobs have a row.
CREATE TABLE payloads (
    id TEXT PRIMARY KEY,
    documents TEXT NOT NULL -- JSON: [[id, text, metadata], ...], or [id, null] if that id has been replaced or deleted
);
