-- The start and the par of each board, and copies of a problem's own solutions. See db/par.h.

-- What the site measured of the plain and the tuned solution: JSON objects.
ALTER TABLE boards ADD plain TEXT;
ALTER TABLE boards ADD tuned TEXT;
ALTER TABLE boards ADD par REAL
    AS (min(tuned ->> 'score', coalesce(plain ->> 'score', tuned ->> 'score')));

-- A screen keeps the par that it had when its `calibrated_id` was set, so one that has been sat
-- already has none.
ALTER TABLE event_problems ADD par REAL;

ALTER TABLE submissions ADD copy_of TEXT; -- the name of that solution
ALTER TABLE bests ADD copied INTEGER NOT NULL DEFAULT 0;

-- Insert into the view to choose a person's best again. A time must beat the holder's by more than
-- the least noise, NOISE_LEAST in db/noise.h, to take its place. A copy is the best only of a person
-- who has nothing else, and has no score.
DROP TRIGGER choose_best;
CREATE TRIGGER choose_best INSTEAD OF INSERT ON choose_best
BEGIN
    DELETE FROM bests WHERE user_id = new.user_id AND board_id = new.board_id;
    INSERT INTO bests
    SELECT user_id, board_id, iif(copy_of NOTNULL, 0, coalesce(score, 0)), submission_id,
           created_ms, (SELECT note IS NOT NULL FROM submissions WHERE id = submission_id),
           iif(merit = 'holder', noise, NULL), iif(merit = 'holder', comparison, NULL),
           copy_of NOTNULL
    FROM (SELECT * FROM ranked WHERE user_id = new.user_id AND board_id = new.board_id
          ORDER BY copy_of NOTNULL, merit IS 'lost',
                   score * iif(merit = 'holder', 0.995, 1) NULLS LAST, submission_id LIMIT 1);
    UPDATE carry_overs SET onto_id = NULL WHERE board_id = new.board_id AND user_id = new.user_id;
END;
