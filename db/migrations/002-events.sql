-- Contests and hiring screens. Both are an event: problems, entrants, a clock and a device.

-- A problem is private until it is here, and never is again. So a private one has no boards.
CREATE TABLE open_problems (slug TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO open_problems SELECT slug FROM problems UNION SELECT problem FROM boards;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    owner_id INTEGER REFERENCES users ON DELETE SET NULL,
    created_ms INTEGER NOT NULL,
    title TEXT,
    description TEXT,
    device TEXT,
    -- A contest's.
    starts_ms INTEGER,
    ends_ms INTEGER,
    freeze_ms INTEGER,
    scoring TEXT,
    access TEXT,
    team_size INTEGER,
    penalty_minutes INTEGER,
    revealed INTEGER,
    -- A screen's.
    duration_ms INTEGER,
    speed_percent INTEGER,
    warm_up TEXT,
    link_days INTEGER,
    retention_days INTEGER,
    blind INTEGER
) STRICT;

CREATE TABLE event_problems (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    position INTEGER NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (event_id, problem)
) STRICT, WITHOUT ROWID;
CREATE INDEX event_problems_by_problem ON event_problems (problem);

CREATE TABLE event_staff (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (event_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE VIEW staff AS
SELECT event_id, user_id FROM event_staff UNION ALL SELECT id, owner_id FROM events;

-- A person, a team or a candidate.
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    team_code TEXT,
    extra_ms INTEGER NOT NULL DEFAULT 0,
    disqualified INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX entrants_by_event ON entrants (event_id, name);

CREATE TABLE members (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    event_id INTEGER NOT NULL,
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    PRIMARY KEY (user_id, event_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_entrant ON members (entrant_id);

CREATE TRIGGER drop_empty_entrant AFTER DELETE ON members
WHEN NOT EXISTS (SELECT 1 FROM members WHERE entrant_id = old.entrant_id)
BEGIN
    DELETE FROM entrants WHERE id = old.entrant_id;
END;

-- When the last entrant's time is up.
CREATE VIEW contest_ends AS
SELECT id AS event_id,
       ends_ms + (SELECT coalesce(max(extra_ms), 0) FROM entrants WHERE event_id = events.id)
           AS last_ends_ms
FROM events;

-- A question with its answer, or an announcement, which has only the answer.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    entrant_id INTEGER REFERENCES entrants ON DELETE CASCADE,
    created_ms INTEGER NOT NULL,
    public INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    question TEXT,
    answer TEXT,
    answered_ms INTEGER
) STRICT;
CREATE INDEX messages_by_event ON messages (event_id);

-- A candidate's row in `users` has a number for a name and no password. It owns their submissions,
-- and their link is its only token, so deleting it erases them.
CREATE TABLE candidates (
    entrant_id INTEGER PRIMARY KEY REFERENCES entrants ON DELETE CASCADE,
    user_id INTEGER NOT NULL UNIQUE,
    email TEXT,
    preview INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    opened_ms INTEGER,
    started_ms INTEGER,
    duration_ms INTEGER,
    credited_ms INTEGER NOT NULL DEFAULT 0,
    finished_ms INTEGER,
    ran_out INTEGER NOT NULL DEFAULT 0,
    pastes INTEGER NOT NULL DEFAULT 0,
    recorded_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX candidates_running ON candidates (started_ms) WHERE finished_ms IS NULL;

CREATE VIEW sittings AS
SELECT candidates.*, event_id, name, extra_ms,
       started_ms + candidates.duration_ms + extra_ms + credited_ms AS ends_ms,
       coalesce(finished_ms, started_ms + candidates.duration_ms + extra_ms + credited_ms,
                expires_ms) + retention_days * 86400000 AS erase_ms,
       NOT EXISTS (SELECT 1 FROM tokens WHERE user_id = candidates.user_id) AS revoked
FROM candidates JOIN entrants ON entrants.id = entrant_id JOIN events ON events.id = event_id;

CREATE TABLE drafts (
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    problem TEXT NOT NULL,
    revision INTEGER NOT NULL,
    synced_ms INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (entrant_id, problem)
) STRICT;

-- How each revision of a draft came about: by these edits, or else as this whole source.
CREATE TABLE edit_batches (
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    problem TEXT NOT NULL,
    revision INTEGER NOT NULL,
    synced_ms INTEGER NOT NULL,
    edits TEXT,
    source TEXT,
    PRIMARY KEY (entrant_id, problem, revision)
) STRICT;

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    author TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_entrant ON notes (entrant_id);

-- It outlives what it tells of, and so knows a candidate only by number.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    path TEXT NOT NULL,
    detail TEXT
) STRICT;
CREATE INDEX audit_by_event ON audit (event_id);

-- db/queue.h tells the purposes apart. A rerun judges the source of its original.
ALTER TABLE submissions ADD purpose TEXT NOT NULL DEFAULT 'practice';
ALTER TABLE submissions ADD entrant_id INTEGER REFERENCES entrants ON DELETE CASCADE;
ALTER TABLE submissions ADD original_id INTEGER REFERENCES submissions ON DELETE CASCADE;
ALTER TABLE submissions ADD automatic INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD fit INTEGER; -- to rank, in the judge's view
ALTER TABLE submissions ADD floor_us REAL;
ALTER TABLE submissions ADD passed INTEGER;
ALTER TABLE submissions ADD total INTEGER;
CREATE INDEX submissions_by_entrant ON submissions (entrant_id, purpose)
    WHERE entrant_id IS NOT NULL;
CREATE INDEX submissions_by_original ON submissions (original_id) WHERE original_id IS NOT NULL;

CREATE VIEW event_submissions AS
SELECT submissions.*, event_id, name FROM entrants JOIN submissions ON entrant_id = entrants.id
WHERE kind = 'submit';

-- Entries (0) go before practice (1), and that before reruns (2). Within each, turns go by person,
-- but reruns keep the order in which they were queued.
ALTER TABLE queue ADD class INTEGER NOT NULL DEFAULT 1;
DROP VIEW turns;
CREATE VIEW turns AS
SELECT submission_id, running,
       row_number() OVER (PARTITION BY running ORDER BY class, lap, place) AS position
FROM (SELECT submission_id, running, class,
             row_number() OVER (PARTITION BY class, person ORDER BY submission_id) AS lap,
             min(ticket) OVER (PARTITION BY class, person) AS place
      FROM (SELECT *, iif(class = 2, 0, user_id) AS person FROM queue));
