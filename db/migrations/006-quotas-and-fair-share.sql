-- Quotas, pruning, and deleting in steps.

-- SQLite 3.40's integrity_check misreads this table while it is WITHOUT ROWID.
CREATE TABLE event_problems_new (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    position INTEGER NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (event_id, problem)
) STRICT;
INSERT INTO event_problems_new SELECT event_id, position, problem FROM event_problems;
DROP TABLE event_problems;
ALTER TABLE event_problems_new RENAME TO event_problems;
CREATE INDEX event_problems_by_problem ON event_problems (problem);

-- A disabled account has no way in, so enabling it again revives none.
DELETE FROM tokens WHERE user_id IN (SELECT id FROM users WHERE disabled);
DELETE FROM links WHERE user_id IN (SELECT id FROM users WHERE disabled);
CREATE INDEX links_by_user ON links (user_id) WHERE user_id IS NOT NULL;
CREATE TRIGGER revoke_on_disabling AFTER UPDATE OF disabled ON users WHEN new.disabled
BEGIN
    DELETE FROM tokens WHERE user_id = new.id;
    DELETE FROM links WHERE user_id = new.id;
END;

-- What a submission or a share takes up: its texts, and 1 KiB for its rows and their indexes.
ALTER TABLE submissions ADD stored_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE submissions SET stored_bytes = length(CAST(coalesce(note, '') AS BLOB))
    + coalesce((SELECT 1024 + length(CAST(options || coalesce(result, '') || source AS BLOB))
                FROM submission_texts WHERE submission_id = id), 0)
    + coalesce((SELECT length(base64) FROM profile_reports WHERE submission_id = id), 0);
ALTER TABLE shares ADD stored_bytes INTEGER AS (1024 + length(CAST(options || source AS BLOB)));

-- The sum for each person. Reruns are the organisers' doing, and are left out.
CREATE TABLE quotas (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    stored_bytes INTEGER NOT NULL DEFAULT 0,
    quota_mib INTEGER -- NULL for the site's
) STRICT;
INSERT INTO quotas (user_id, stored_bytes)
SELECT id, (SELECT coalesce(sum(stored_bytes), 0) FROM submissions
            WHERE user_id = users.id AND original_id IS NULL)
           + (SELECT coalesce(sum(stored_bytes), 0) FROM shares WHERE user_id = users.id)
FROM users;

CREATE TRIGGER count_new_user AFTER INSERT ON users
BEGIN
    INSERT INTO quotas (user_id) VALUES (new.id);
END;

CREATE TRIGGER count_new_texts AFTER INSERT ON submission_texts
BEGIN
    UPDATE submissions SET stored_bytes = stored_bytes + 1024
        + length(CAST(new.options || coalesce(new.result, '') || new.source AS BLOB))
    WHERE id = new.submission_id;
END;

CREATE TRIGGER count_changed_texts AFTER UPDATE OF options, result ON submission_texts
BEGIN
    UPDATE submissions SET stored_bytes = stored_bytes
        + length(CAST(new.options || coalesce(new.result, '') AS BLOB))
        - length(CAST(old.options || coalesce(old.result, '') AS BLOB))
    WHERE id = new.submission_id;
END;

CREATE TRIGGER count_changed_note AFTER UPDATE OF note ON submissions
BEGIN
    UPDATE submissions SET stored_bytes = stored_bytes
        + length(CAST(coalesce(new.note, '') AS BLOB))
        - length(CAST(coalesce(old.note, '') AS BLOB))
    WHERE id = new.id;
END;

CREATE TRIGGER count_new_report AFTER INSERT ON profile_reports
BEGIN
    UPDATE submissions SET stored_bytes = stored_bytes + length(new.base64)
    WHERE id = new.submission_id;
END;

CREATE TRIGGER count_deleted_report AFTER DELETE ON profile_reports
BEGIN
    UPDATE submissions SET stored_bytes = stored_bytes - length(old.base64)
    WHERE id = old.submission_id;
END;

CREATE TRIGGER count_changed_submission AFTER UPDATE OF stored_bytes ON submissions
WHEN new.original_id IS NULL
BEGIN
    UPDATE quotas SET stored_bytes = stored_bytes + new.stored_bytes - old.stored_bytes
    WHERE user_id = new.user_id;
END;

CREATE TRIGGER count_deleted_submission AFTER DELETE ON submissions WHEN old.original_id IS NULL
BEGIN
    UPDATE quotas SET stored_bytes = stored_bytes - old.stored_bytes WHERE user_id = old.user_id;
END;

CREATE TRIGGER count_new_share AFTER INSERT ON shares
BEGIN
    UPDATE quotas SET stored_bytes = stored_bytes + new.stored_bytes WHERE user_id = new.user_id;
END;

CREATE TRIGGER count_deleted_share AFTER DELETE ON shares
BEGIN
    UPDATE quotas SET stored_bytes = stored_bytes - old.stored_bytes WHERE user_id = old.user_id;
END;

-- Deletions that have been asked for and are not finished. db/erasure.c tells the kinds apart.
CREATE TABLE erasures (
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL, -- a person or an event
    bound INTEGER NOT NULL DEFAULT 0, -- where only a part goes, nothing past this does
    PRIMARY KEY (kind, subject_id)
) STRICT;

-- This view alone decides what is ranked.
DROP VIEW ranked;
CREATE VIEW ranked AS
SELECT * FROM submissions WHERE board_id IS NOT NULL AND disqualified_reason IS NULL
    AND user_id NOT IN (SELECT subject_id FROM erasures WHERE kind = 'account');

-- And this one what is pruned once it is old: runs of every kind, and what was cancelled.
CREATE VIEW prunable AS
SELECT * FROM submissions WHERE finished_ms IS NOT NULL AND entrant_id IS NULL
    AND board_id IS NULL AND (kind <> 'submit' OR verdict = 'cancelled');
CREATE INDEX submissions_prunable ON submissions (finished_ms)
    WHERE finished_ms IS NOT NULL AND entrant_id IS NULL
    AND board_id IS NULL AND (kind <> 'submit' OR verdict = 'cancelled');

-- A site that has runs already gets two weeks in which its admin can turn pruning off.
INSERT INTO settings SELECT 'prune_from_ms', (unixepoch() + 14 * 86400) * 1000
WHERE EXISTS (SELECT 1 FROM prunable);

CREATE INDEX messages_by_entrant ON messages (entrant_id, event_id);

-- Writes that are too long for one turn of the event loop. db/long_writes.c does them in steps.
CREATE TABLE long_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    event_id INTEGER NOT NULL, -- or 0
    user_id INTEGER NOT NULL, -- or 0
    purpose TEXT, -- of the reruns that it concerns
    ids TEXT, -- a JSON array of the submissions to judge again
    problem TEXT, -- of the draft to submit
    created_ms INTEGER NOT NULL
) STRICT;

-- The judges are shared by time used. db/fair_share.h has the rules.

-- A person's judge time, as it stood at `at_ms`.
CREATE TABLE judge_use (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    used_ms REAL NOT NULL,
    at_ms INTEGER NOT NULL
) STRICT;

-- The class that a job waits with: its own, except for the entries of a heavy user.
ALTER TABLE queue ADD tier INTEGER NOT NULL DEFAULT 0;
-- Within a tier the least goes first. All reruns have 0.
ALTER TABLE queue ADD due_ms INTEGER NOT NULL DEFAULT 0;
UPDATE queue SET tier = class, due_ms = iif(class = 2, 0, old.position)
FROM turns AS old WHERE old.submission_id = queue.submission_id;

DROP VIEW turns;
DROP TABLE ticket_roll;
DROP INDEX queue_in_order;
ALTER TABLE queue DROP lap;
ALTER TABLE queue DROP ticket;
CREATE INDEX queue_in_order ON queue (device, tier, due_ms) WHERE running = 0;
CREATE INDEX queue_by_place ON queue (running DESC, tier, due_ms);
CREATE INDEX queue_demoted ON queue (due_ms) WHERE tier <> class;

-- The judges that an admin has drained, by name; '' is the whole site.
CREATE TABLE drains (judge TEXT PRIMARY KEY) STRICT;

-- Why a judge failed is for admins alone, so it moves from the result to their audit log.
INSERT INTO audit (event_id, at_ms, actor, action, path, detail)
SELECT 0, finished_ms, 'the site', 'could not judge a submission', '/api/v1/submissions/' || id,
       result ->> 'message'
FROM submissions CROSS JOIN submission_texts ON submission_id = id
WHERE verdict = 'judge_error' ORDER BY finished_ms;
UPDATE submission_texts SET result = json_set(result, '$.message',
    'The judge failed, through no fault of your code. This does not count against you: please submit again.')
WHERE submission_id IN (SELECT id FROM submissions WHERE verdict = 'judge_error');
