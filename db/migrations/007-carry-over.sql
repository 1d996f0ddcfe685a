-- Carrying entries over from a board that is superseded. server/boards/carry_over.h has the rules.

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
