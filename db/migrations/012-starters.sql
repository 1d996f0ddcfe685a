-- The texts that a candidate began with. Their editing is recorded as changes to these, and a
-- problem's starter may change afterwards.
CREATE TABLE starters (
    entrant_id INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    source TEXT, -- NULL for the problem's empty solve, until the site has written that in
    PRIMARY KEY (entrant_id, problem, language)
) STRICT;

INSERT INTO starters
SELECT sittings.entrant_id, problem, 'cuda', NULL FROM sittings JOIN event_problems USING (event_id)
WHERE started_ms;
