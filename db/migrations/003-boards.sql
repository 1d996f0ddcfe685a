-- Modelled costs, vendor baselines, and measuring the top of a board again.

-- The owner of the site's own jobs. Its id means nobody, and no account can have its name.
INSERT INTO users VALUES (0, '(site)', '', 'site', 1, 0);

ALTER TABLE boards ADD cost_model INTEGER; -- the newest that any entry has had
ALTER TABLE boards ADD baseline TEXT; -- a JSON object

ALTER TABLE submissions ADD cost REAL;
ALTER TABLE submissions ADD cost_model INTEGER;
-- From the last comparison that it was in, which has the id of its job.
ALTER TABLE submissions ADD confirmed_us REAL;
ALTER TABLE submissions ADD noise REAL;
ALTER TABLE submissions ADD comparison INTEGER;
-- Of a person's submissions on a board, one at most is the 'holder', whose time is confirmed.
-- Another that was compared with the holder has 'won' or 'lost'.
ALTER TABLE submissions ADD merit TEXT;
ALTER TABLE submissions ADD strikes INTEGER NOT NULL DEFAULT 0; -- comparisons failed in a row
ALTER TABLE submissions ADD score REAL AS (coalesce(confirmed_us, time_us, cost));
DROP INDEX submissions_by_time;
CREATE INDEX submissions_by_score ON submissions (board_id, score) WHERE board_id IS NOT NULL;

-- The site's job of each kind for a board, or when to try again after one that failed.
CREATE TABLE board_jobs (
    board_id INTEGER NOT NULL REFERENCES boards,
    kind TEXT NOT NULL,
    job_id INTEGER UNIQUE REFERENCES submissions ON DELETE SET NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_ms INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (board_id, kind)
) STRICT, WITHOUT ROWID;

-- Ranks and points are worked out in db/board_index.c and db/rankings.c, from `bests`.
DROP VIEW standings;
DROP VIEW entries;

-- A score of 0 stands after all others.
ALTER TABLE bests ADD created_ms INTEGER;
ALTER TABLE bests ADD published INTEGER;
ALTER TABLE bests ADD noise REAL;
ALTER TABLE bests ADD comparison INTEGER; -- NULL unless it is the holder
UPDATE bests SET (created_ms, published) =
    (SELECT created_ms, note IS NOT NULL FROM submissions WHERE id = submission_id);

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

DROP TRIGGER keep_bests;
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
DROP VIEW board_details;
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
