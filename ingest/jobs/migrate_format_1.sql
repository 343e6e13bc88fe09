ALTER TABLE jobs RENAME COLUMN deaths TO crash_count;
ALTER TABLE jobs ADD COLUMN is_legacy_failure INTEGER NOT NULL DEFAULT 0;
UPDATE jobs SET is_legacy_failure = state = 'failed';
