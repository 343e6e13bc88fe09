-- Copies the attached catalog `old`, of format 1, into the empty tables of format 2, before any trigger exists.
INSERT INTO main.state SELECT key, value FROM old.state;
INSERT INTO main.sources SELECT age, name, kind, content FROM old.sources;
INSERT INTO main.source_paths SELECT name, name FROM old.sources WHERE kind = 'file';
INSERT INTO main.parts SELECT part, extractor, words, skipped, unusable, part FROM old.parts;
INSERT INTO main.part_shards SELECT part, origin, shard FROM old.holdings;
INSERT INTO main.document_parts SELECT source, document, copy, start, part, NULL FROM old.pieces;
INSERT INTO main.garbage_candidates SELECT part, shard FROM old.litter;
INSERT INTO main.source_sizes SELECT source, extractor, documents, words FROM old.sizes;
INSERT INTO main.journal SELECT entry, sign, source, document, copy, start, part, origin, shard, NULL FROM old.journal;

-- A saved load refers to journal entries by number, so the numbers must not restart.
DELETE FROM main.sqlite_sequence;
INSERT INTO main.sqlite_sequence SELECT name, seq FROM old.sqlite_sequence;
