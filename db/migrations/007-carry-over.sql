-- Carrying entries over from a board that is superseded. server/boards/carry_over.h has the rules.

-- Each cost model gets a board of its own, which changes the table's key.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE boards_old AS SELECT * FROM boards;
DROP TABLE boards;
CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    problem TEXT NOT NULL,
    problem_version TEXT NOT NULL,
    backend TEXT NOT NULL,
    device TEXT NOT NULL,
    toolchain TEXT NOT NULL,
    cost_model INTEGER, -- of the emulator
    baseline TEXT, -- a JSON object
    retired INTEGER NOT NULL DEFAULT 0 -- its device's judges have another toolchain or cost model
) STRICT;
CREATE UNIQUE INDEX boards_by_key
    ON boards (problem, problem_version, backend, device, toolchain, coalesce(cost_model, 0));
INSERT INTO boards SELECT *, 0 FROM boards_old;
DROP TABLE boards_old;
PRAGMA defer_foreign_keys = OFF;

-- Of a problem's boards, the one with the highest preference is shown first.
DROP VIEW board_details;
CREATE VIEW board_details AS
SELECT *, retired OR NOT current AS superseded,
       current * 16 + own_device * 8 + (NOT retired) * 4 + own_toolchain * 2 + timed AS preference,
       json_patch(json_object('id', id, 'problem', problem, 'problem_version', problem_version,
                              'backend', backend, 'device', device, 'toolchain', toolchain,
                              'label', CASE WHEN timed THEN device
                                            WHEN cost_model THEN 'Emulator (modelled cost, no times)'
                                            ELSE 'Emulator (correctness only, no times)' END
                                       || ', CUDA ' || toolchain
                                       || CASE WHEN NOT current THEN ', earlier version'
                                               WHEN retired THEN ', superseded' ELSE '' END,
                              'timed', json(iif(timed, 'true', 'false')),
                              'current', json(iif(current, 'true', 'false')),
                              'superseded', json(iif(retired OR NOT current, 'true', 'false'))),
                  json_object('cost_model', cost_model)) AS description
FROM (SELECT *, backend <> 'emulator' AS timed,
             problem_version IS (SELECT version FROM problems WHERE slug = problem) AS current,
             device IS (SELECT value FROM settings WHERE name = 'device') AS own_device,
             toolchain IS (SELECT value FROM settings WHERE name = 'toolchain') AS own_toolchain
      FROM boards);

-- An entry is carried over by a rerun, which has its author and its date, and the board that it was
-- judged for. One that failed there is not `fit`. People know a rerun only by the id of its entry,
-- which is `submission_id` here and in `bests`.
--
-- This view alone decides what is ranked.
DROP VIEW ranked;
CREATE VIEW ranked AS
SELECT *, coalesce(original_id, id) AS submission_id FROM submissions
WHERE board_id IS NOT NULL AND fit IS NOT 0 AND disqualified_reason IS NULL
    AND user_id NOT IN (SELECT subject_id FROM erasures WHERE kind = 'account');

-- The history of a board's record is read from this index alone.
DROP INDEX submissions_by_score;
CREATE INDEX submissions_by_score ON submissions (board_id, score, original_id)
    WHERE board_id IS NOT NULL;

-- For each entry, the row of `submissions` that speaks for it now: itself, or one of its reruns.
CREATE VIEW latest_runs AS
SELECT id AS entry_id,
       (SELECT run.id FROM submissions AS run JOIN board_details AS board ON board.id = run.board_id
        WHERE run.id = entry.id OR run.original_id = entry.id
        ORDER BY superseded, run.id DESC LIMIT 1) AS run_id
FROM submissions AS entry;

-- How far a person on a superseded board has got. Without a row here, nothing has been done.
CREATE TABLE carry_overs (
    board_id INTEGER NOT NULL REFERENCES boards,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    onto_id INTEGER, -- the board for which nothing is left to judge; NULL to look again
    carried INTEGER NOT NULL DEFAULT 0, -- it has had an `onto_id`
    job_id INTEGER REFERENCES submissions ON DELETE SET NULL,
    judged INTEGER NOT NULL DEFAULT 0, -- entries, since it last had an `onto_id`
    failures INTEGER NOT NULL DEFAULT 0, -- of the site's, in a row
    retry_ms INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (board_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX carry_overs_by_user ON carry_overs (user_id);
CREATE INDEX carry_overs_by_job ON carry_overs (job_id) WHERE job_id IS NOT NULL;

-- Insert into the view to choose a person's best again. A time must beat the holder's by more than
-- the least noise, NOISE_LEAST in db/noise.h, to take its place.
DROP TRIGGER choose_best;
CREATE TRIGGER choose_best INSTEAD OF INSERT ON choose_best
BEGIN
    DELETE FROM bests WHERE user_id = new.user_id AND board_id = new.board_id;
    INSERT INTO bests
    SELECT user_id, board_id, coalesce(score, 0), submission_id, created_ms,
           (SELECT note IS NOT NULL FROM submissions WHERE id = submission_id),
           iif(merit = 'holder', noise, NULL), iif(merit = 'holder', comparison, NULL)
    FROM (SELECT * FROM ranked WHERE user_id = new.user_id AND board_id = new.board_id
          ORDER BY merit IS 'lost', score * iif(merit = 'holder', 0.995, 1) NULLS LAST,
                   submission_id LIMIT 1);
    UPDATE carry_overs SET onto_id = NULL WHERE board_id = new.board_id AND user_id = new.user_id;
END;

-- An entry is disqualified or published on all its boards at once. Either way this update fires
-- keep_bests for each of them.
CREATE TRIGGER follow_entry AFTER UPDATE OF disqualified_reason, note ON submissions
WHEN new.board_id IS NOT NULL AND new.original_id IS NULL
BEGIN
    UPDATE submissions SET disqualified_reason = new.disqualified_reason WHERE original_id = new.id;
END;
