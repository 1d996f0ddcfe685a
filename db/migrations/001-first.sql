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

CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    problem TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    backend TEXT NOT NULL,
    device TEXT NOT NULL,
    toolchain TEXT NOT NULL,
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
    note TEXT -- set, even if empty, once its author publishes it
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user_id);
CREATE INDEX submissions_by_attempt ON submissions (user_id, problem, kind, verdict);
CREATE UNIQUE INDEX submissions_by_key ON submissions (user_id, idempotency_key)
    WHERE idempotency_key IS NOT NULL;
CREATE INDEX submissions_by_board ON submissions (board_id, user_id, time_us)
    WHERE board_id IS NOT NULL;
CREATE INDEX submissions_by_time ON submissions (board_id, time_us) WHERE board_id IS NOT NULL;
CREATE INDEX submissions_published ON submissions (problem) WHERE note IS NOT NULL;

-- The bulky parts lie apart, so that lists and boards read few pages.
CREATE TABLE submission_texts (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    options TEXT NOT NULL,
    result TEXT,
    source TEXT NOT NULL
) STRICT;

-- A row for each unfinished submission.
CREATE TABLE queue (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    ticket INTEGER NOT NULL, -- drawn on arrival, and again when a job of this person's ends
    running INTEGER NOT NULL DEFAULT 0,
    attempt INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Turns go by person: everybody's first job comes before anybody's second.
CREATE VIEW turns AS
SELECT submission_id, running,
       row_number() OVER (PARTITION BY running ORDER BY lap, place) AS position
FROM (SELECT submission_id, running,
             row_number() OVER (PARTITION BY user_id ORDER BY submission_id) AS lap,
             min(ticket) OVER (PARTITION BY user_id) AS place
      FROM queue);

-- This view alone decides what is ranked.
CREATE VIEW ranked AS
SELECT * FROM submissions WHERE board_id IS NOT NULL AND disqualified_reason IS NULL;

-- Each person's best row of `ranked` on each board. Lower scores are better, and the earlier
-- submission wins a tie. On a board without times every score is 0.
CREATE TABLE bests (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    board_id INTEGER NOT NULL REFERENCES boards,
    score REAL NOT NULL,
    submission_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, board_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_in_order ON bests (board_id, score, submission_id);

CREATE TRIGGER keep_bests AFTER UPDATE OF board_id, disqualified_reason ON submissions
WHEN new.board_id IS NOT NULL
BEGIN
    DELETE FROM bests WHERE user_id = new.user_id AND board_id = new.board_id;
    INSERT INTO bests
    SELECT user_id, board_id, coalesce(time_us, 0), id FROM ranked
    WHERE user_id = new.user_id AND board_id = new.board_id ORDER BY time_us, id LIMIT 1;
END;

CREATE VIEW entries AS
SELECT bests.*, nullif(score, 0) AS time_us,
       (SELECT count(*) + 1 FROM bests AS other WHERE other.board_id = bests.board_id
        AND (other.score, other.submission_id) < (bests.score, bests.submission_id)) AS rank
FROM bests;

-- A person has solved a problem once they are on any of its boards.
CREATE VIEW solved AS SELECT user_id, problem FROM boards CROSS JOIN bests ON board_id = id;

-- Of a problem's boards, the one with the highest preference is shown first.
CREATE VIEW board_details AS
SELECT *, current * 8 + own_device * 4 + own_toolchain * 2 + timed AS preference,
       json_object('id', id, 'problem', problem, 'problem_version', problem_version,
                   'backend', backend, 'device', device, 'toolchain', toolchain,
                   'label', iif(timed, device, 'Emulator (correctness only, no times)')
                            || ', CUDA ' || toolchain || iif(current, '', ', earlier version'),
                   'timed', json(iif(timed, 'true', 'false')),
                   'current', json(iif(current, 'true', 'false'))) AS description
FROM (SELECT *, backend <> 'emulator' AS timed,
             problem_version IS (SELECT version FROM problems WHERE slug = problem) AS current,
             device IS (SELECT value FROM settings WHERE name = 'device') AS own_device,
             toolchain IS (SELECT value FROM settings WHERE name = 'toolchain') AS own_toolchain
      FROM boards);

-- The overall ranking. An installed problem gives 50 points for solving it, and up to 50 for speed:
-- the leader's time over one's own, on the current timed board where that share is highest.
CREATE VIEW standings AS
WITH leaders AS MATERIALIZED (
    SELECT id, problem, timed AND current AS counts,
           (SELECT min(score) FROM bests WHERE board_id = id) AS score,
           (SELECT user_id FROM bests WHERE board_id = id ORDER BY score, submission_id) AS user_id
    FROM board_details WHERE problem IN (SELECT slug FROM problems)
), earned AS (
    SELECT bests.user_id, max(iif(counts, leaders.score / bests.score, 0)) AS speed,
           max(counts AND leaders.user_id = bests.user_id) AS leads
    FROM leaders JOIN bests ON board_id = id GROUP BY bests.user_id, problem
), totals AS (
    SELECT user_id, round(sum(50 + 50 * speed), 1) AS points, count(*) AS solved,
           sum(leads) AS records
    FROM earned GROUP BY user_id
)
SELECT rank() OVER (ORDER BY points DESC) AS rank, name AS user, points, solved, records
FROM totals JOIN users ON id = user_id;

-- Playground programs that anybody with the code may read.
CREATE TABLE shares (
    code TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    created_ms INTEGER NOT NULL,
    options TEXT NOT NULL,
    source TEXT NOT NULL
) STRICT;
CREATE INDEX shares_by_user ON shares (user_id);
