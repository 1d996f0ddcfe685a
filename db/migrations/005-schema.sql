-- The schema as it was first released. The files after this one change it.
--
-- Times are milliseconds since 1970. Ids that outsiders see are AUTOINCREMENT, so that the address
-- of something deleted never comes to mean something else.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    role TEXT NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    created_ms INTEGER NOT NULL
) STRICT;

-- The owner of the site's own jobs. Its id means nobody, and no account can have its name.
INSERT INTO users VALUES (0, '(site)', '', 'site', 1, 0);

CREATE TRIGGER keep_an_admin_on_update AFTER UPDATE OF role, disabled ON users
WHEN old.role = 'admin' AND NOT EXISTS (SELECT 1 FROM users WHERE role = 'admin' AND NOT disabled)
BEGIN
    SELECT raise(ABORT, 'this is the last admin: make another one first');
END;

CREATE TRIGGER keep_an_admin_on_delete AFTER DELETE ON users
WHEN old.role = 'admin' AND NOT EXISTS (SELECT 1 FROM users WHERE role = 'admin' AND NOT disabled)
BEGIN
    SELECT raise(ABORT, 'this is the last admin: make another one first');
END;

-- API tokens, and the sessions behind cookies. Only a session expires.
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    hash TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    used_ms INTEGER,
    expires_ms INTEGER
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user_id);

-- Links that work once: the set-up link, invitations and password resets.
CREATE TABLE links (
    hash TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    user_id INTEGER REFERENCES users ON DELETE CASCADE,
    expires_ms INTEGER NOT NULL
) STRICT;

-- The installed problems, written anew at each start.
CREATE TABLE problems (
    slug TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    title TEXT NOT NULL
) STRICT;

-- A problem is private until it is here, and never is again. So a private one has no boards.
CREATE TABLE open_problems (slug TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    problem TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    backend TEXT NOT NULL,
    device TEXT NOT NULL,
    toolchain TEXT NOT NULL,
    cost_model INTEGER, -- the newest that any entry has had
    baseline TEXT, -- a JSON object
    UNIQUE (problem, problem_version, backend, device, toolchain)
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    problem TEXT,
    created_ms INTEGER NOT NULL,
    idempotency_key TEXT,
    request_hash TEXT,
    finished_ms INTEGER,
    verdict TEXT,
    device TEXT,
    time_us REAL,
    board_id INTEGER REFERENCES boards, -- set where the judge found it fit to rank
    disqualified_reason TEXT,
    note TEXT, -- set, even if empty, once its author publishes it
    -- db/queue.h tells the purposes apart. A rerun judges the source of its original.
    purpose TEXT NOT NULL DEFAULT 'practice',
    entrant_id INTEGER REFERENCES entrants ON DELETE CASCADE,
    original_id INTEGER REFERENCES submissions ON DELETE CASCADE,
    automatic INTEGER NOT NULL DEFAULT 0,
    fit INTEGER, -- to rank, in the judge's view
    floor_us REAL,
    passed INTEGER,
    total INTEGER,
    cost REAL,
    cost_model INTEGER,
    -- From the last comparison that it was in, which has the id of its job.
    confirmed_us REAL,
    noise REAL,
    comparison INTEGER,
    -- Of a person's submissions on a board, one at most is the 'holder', whose time is confirmed.
    -- Another that was compared with the holder has 'won' or 'lost'.
    merit TEXT,
    strikes INTEGER NOT NULL DEFAULT 0, -- comparisons failed in a row
    score REAL AS (coalesce(confirmed_us, time_us, cost))
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user_id);
CREATE INDEX submissions_by_attempt ON submissions (user_id, problem, kind, verdict);
CREATE UNIQUE INDEX submissions_by_key ON submissions (user_id, idempotency_key)
    WHERE idempotency_key IS NOT NULL;
CREATE INDEX submissions_by_board ON submissions (board_id, user_id, time_us)
    WHERE board_id IS NOT NULL;
CREATE INDEX submissions_published ON submissions (problem) WHERE note IS NOT NULL;
CREATE INDEX submissions_by_entrant ON submissions (entrant_id, purpose)
    WHERE entrant_id IS NOT NULL;
CREATE INDEX submissions_by_original ON submissions (original_id) WHERE original_id IS NOT NULL;
CREATE INDEX submissions_by_score ON submissions (board_id, score) WHERE board_id IS NOT NULL;

-- The bulky parts lie apart, so that lists and boards read few pages.
CREATE TABLE submission_texts (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    options TEXT NOT NULL,
    result TEXT,
    source TEXT NOT NULL
) STRICT;

-- Nsight Compute's reports. They are large, so they lie apart from the results, and only the latest
-- are kept.
CREATE TABLE profile_reports (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    base64 TEXT NOT NULL
) STRICT;
CREATE INDEX profile_reports_by_user ON profile_reports (user_id, submission_id);

-- Playground programs that anybody with the code may read.
CREATE TABLE shares (
    code TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    created_ms INTEGER NOT NULL,
    options TEXT NOT NULL,
    source TEXT NOT NULL
) STRICT;
CREATE INDEX shares_by_user ON shares (user_id);

-- The queue

-- A row for each unfinished submission.
CREATE TABLE queue (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    ticket INTEGER NOT NULL,
    running INTEGER NOT NULL DEFAULT 0,
    attempt INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0,
    class INTEGER NOT NULL DEFAULT 1, -- entries (0) go before practice (1), and that before reruns (2)
    device TEXT, -- the model that must judge it; NULL is any GPU, and '' any judge at all
    lap INTEGER NOT NULL DEFAULT 0,
    alone INTEGER NOT NULL DEFAULT 0, -- it was on a judge that died, so it shares a judge no more
    cancelled INTEGER NOT NULL DEFAULT 0 -- while it was running
) STRICT;
CREATE INDEX queue_in_order ON queue (device, class, lap, ticket) WHERE running = 0;
CREATE INDEX queue_by_person ON queue (class, user_id);

CREATE TABLE ticket_roll (last INTEGER NOT NULL) STRICT;

CREATE VIEW turns AS
SELECT submission_id, running,
       row_number() OVER (PARTITION BY running ORDER BY class, lap, ticket, submission_id)
           AS position
FROM queue;

-- Boards

-- This view alone decides what is ranked.
CREATE VIEW ranked AS
SELECT * FROM submissions WHERE board_id IS NOT NULL AND disqualified_reason IS NULL;

-- Each person's best row of `ranked` on each board. Lower scores are better, and the earlier
-- submission wins a tie. A score of 0 stands after all others.
CREATE TABLE bests (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    board_id INTEGER NOT NULL REFERENCES boards,
    score REAL NOT NULL,
    submission_id INTEGER NOT NULL,
    created_ms INTEGER,
    published INTEGER,
    noise REAL,
    comparison INTEGER, -- NULL unless it is the holder
    PRIMARY KEY (user_id, board_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_in_order ON bests (board_id, score, submission_id);

-- Insert here to choose a person's best again. A time must beat the holder's by more than the least
-- noise, NOISE_LEAST in db/noise.h, to take its place.
CREATE VIEW choose_best (user_id, board_id) AS SELECT 0, 0 WHERE 0;
CREATE TRIGGER choose_best INSTEAD OF INSERT ON choose_best
BEGIN
    DELETE FROM bests WHERE user_id = new.user_id AND board_id = new.board_id;
    INSERT INTO bests
    SELECT user_id, board_id, coalesce(counted, 0), id, created_ms, note IS NOT NULL,
           iif(merit = 'holder', noise, NULL), iif(merit = 'holder', comparison, NULL)
    FROM (SELECT *, iif(cost_model IS (SELECT cost_model FROM boards WHERE id = new.board_id),
                        score, NULL) AS counted
          FROM ranked WHERE user_id = new.user_id AND board_id = new.board_id)
    ORDER BY merit IS 'lost', counted * iif(merit = 'holder', 0.995, 1) NULLS LAST, id LIMIT 1;
END;

CREATE TRIGGER keep_bests
AFTER UPDATE OF board_id, disqualified_reason, note, cost, confirmed_us, merit ON submissions
WHEN new.board_id IS NOT NULL
BEGIN
    INSERT INTO choose_best VALUES (new.user_id, new.board_id);
END;

CREATE TRIGGER follow_cost_model AFTER UPDATE OF cost_model ON boards
BEGIN
    INSERT INTO choose_best SELECT user_id, board_id FROM bests WHERE board_id = new.id;
END;

-- What won or lost against a holder starts afresh without it.
CREATE TRIGGER release_holder AFTER UPDATE OF disqualified_reason ON submissions
WHEN new.merit = 'holder' AND new.disqualified_reason IS NOT NULL
BEGIN
    UPDATE submissions SET merit = NULL
    WHERE board_id = new.board_id AND user_id = new.user_id AND merit IS NOT NULL;
END;

-- Of a problem's boards, the one with the highest preference is shown first.
CREATE VIEW board_details AS
SELECT *, current * 8 + own_device * 4 + own_toolchain * 2 + timed AS preference,
       json_patch(json_object('id', id, 'problem', problem, 'problem_version', problem_version,
                              'backend', backend, 'device', device, 'toolchain', toolchain,
                              'label', CASE WHEN timed THEN device
                                            WHEN cost_model THEN 'Emulator (modelled cost, no times)'
                                            ELSE 'Emulator (correctness only, no times)' END
                                       || ', CUDA ' || toolchain
                                       || iif(current, '', ', earlier version'),
                              'timed', json(iif(timed, 'true', 'false')),
                              'current', json(iif(current, 'true', 'false'))),
                  json_object('cost_model', cost_model)) AS description
FROM (SELECT *, backend <> 'emulator' AS timed,
             problem_version IS (SELECT version FROM problems WHERE slug = problem) AS current,
             device IS (SELECT value FROM settings WHERE name = 'device') AS own_device,
             toolchain IS (SELECT value FROM settings WHERE name = 'toolchain') AS own_toolchain
      FROM boards);

-- A person has solved a problem once they are on any of its boards.
CREATE VIEW solved AS SELECT user_id, problem FROM boards CROSS JOIN bests ON board_id = id;

-- The site's job of each kind for a board, or when to try again after one that failed.
CREATE TABLE board_jobs (
    board_id INTEGER NOT NULL REFERENCES boards,
    kind TEXT NOT NULL,
    job_id INTEGER UNIQUE REFERENCES submissions ON DELETE SET NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_ms INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (board_id, kind)
) STRICT, WITHOUT ROWID;

-- Contests and hiring screens. Both are an event: problems, entrants, a clock and a device.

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

CREATE VIEW event_submissions AS
SELECT submissions.*, event_id, name FROM entrants JOIN submissions ON entrant_id = entrants.id
WHERE kind = 'submit';
