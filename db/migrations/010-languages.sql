-- Languages, and limits of an account's own.

ALTER TABLE submissions ADD language TEXT NOT NULL DEFAULT 'cuda';
ALTER TABLE events ADD languages TEXT NOT NULL DEFAULT '["cuda"]'; -- that it allows

-- The set that its judge must have, as the bits of protocol/language.h. A comparison may need several.
ALTER TABLE queue ADD languages INTEGER NOT NULL DEFAULT 1;
DROP INDEX queue_in_order;
CREATE INDEX queue_in_order ON queue (device, languages, tier, due_ms) WHERE running = 0;

-- A candidate has a draft in each language, which changes both tables' keys.
CREATE TABLE drafts_new (
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    revision INTEGER NOT NULL,
    synced_ms INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (entrant_id, problem, language)
) STRICT;
INSERT INTO drafts_new SELECT entrant_id, problem, 'cuda', revision, synced_ms, source FROM drafts;
DROP TABLE drafts;
ALTER TABLE drafts_new RENAME TO drafts;

-- How each revision of a draft came about: by these edits, or else as this whole source.
CREATE TABLE edit_batches_new (
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    revision INTEGER NOT NULL,
    synced_ms INTEGER NOT NULL,
    edits TEXT,
    source TEXT,
    PRIMARY KEY (entrant_id, problem, language, revision)
) STRICT;
INSERT INTO edit_batches_new
SELECT entrant_id, problem, 'cuda', revision, synced_ms, edits, source FROM edit_batches;
DROP TABLE edit_batches;
ALTER TABLE edit_batches_new RENAME TO edit_batches;

ALTER TABLE long_writes ADD language TEXT NOT NULL DEFAULT 'cuda'; -- of the draft to submit

-- Multiplies how many jobs the person may have unfinished, and how fast they may send them.
ALTER TABLE quotas ADD limit_factor INTEGER NOT NULL DEFAULT 1;
