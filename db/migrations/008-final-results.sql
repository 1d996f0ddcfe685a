-- Partial credit by groups, results that outlive their authors, and what organisers decide.

-- A screen whose `scoring` is NULL counts the cases before the first failure. One that has entries
-- stays so, since its candidates must keep their scores, and all be scored alike.
UPDATE events SET scoring = 'groups'
WHERE kind = 'screen' AND id NOT IN (SELECT event_id FROM event_submissions);
ALTER TABLE submissions ADD credit REAL; -- 0 to 1, as db/credit.h weighs its groups
ALTER TABLE event_problems ADD weight INTEGER NOT NULL DEFAULT 1;
ALTER TABLE events ADD hints INTEGER;

-- Previews' entries set the staff's times only up to this id. It is NULL until a candidate starts.
ALTER TABLE events ADD calibrated_id INTEGER;
UPDATE events SET calibrated_id = (SELECT coalesce(max(id), 0) FROM submissions)
WHERE id IN (SELECT event_id FROM sittings WHERE started_ms AND NOT preview);

-- An event's entries count under one version of each problem, and one cost model: those of its
-- first entry, or of its last rejudge. An entry that was judged under another is held.
ALTER TABLE event_problems ADD counted_version TEXT;
ALTER TABLE event_problems ADD counted_model INTEGER;
UPDATE event_problems SET (counted_version, counted_model) = (version, model)
FROM (SELECT event_id AS id, problem AS slug, max(cost_model) AS model FROM event_submissions
      WHERE purpose = 'entry' GROUP BY 1, 2) AS entered JOIN problems USING (slug)
WHERE entered.id = event_id AND slug = problem;
ALTER TABLE submissions ADD entry_version TEXT;
ALTER TABLE submissions ADD held INTEGER NOT NULL DEFAULT 0;
CREATE INDEX submissions_held ON submissions (entrant_id) WHERE held;

-- Of the event's latest rejudge. It has no problem if it is of one entry.
ALTER TABLE events ADD rejudge_problem TEXT;
ALTER TABLE events ADD rejudge_reason TEXT;
ALTER TABLE submissions ADD rejudged_reason TEXT;

ALTER TABLE entrants ADD reason TEXT; -- for their disqualification
ALTER TABLE messages ADD automatic INTEGER NOT NULL DEFAULT 0; -- the site wrote it

ALTER TABLE candidates ADD decision TEXT;
ALTER TABLE candidates ADD decided_by TEXT;
ALTER TABLE candidates ADD decided_ms INTEGER;
ALTER TABLE candidates ADD paused_ms INTEGER NOT NULL DEFAULT 0; -- from an end to its reopening

DROP VIEW sittings;
CREATE VIEW sittings AS
SELECT *, coalesce(finished_ms, ends_ms, expires_ms)
          + (SELECT retention_days FROM events WHERE id = event_id) * 86400000 AS erase_ms
FROM (SELECT candidates.*, event_id, name, extra_ms,
             started_ms + duration_ms + extra_ms + credited_ms + paused_ms AS ends_ms,
             NOT EXISTS (SELECT 1 FROM tokens WHERE user_id = candidates.user_id) AS revoked
      FROM candidates JOIN entrants ON entrants.id = entrant_id);

-- The owner of the contest entries that deleted accounts leave. They have no source.
INSERT INTO users VALUES (-1, '(deleted account)', '', 'site', 1, 0);

-- An entrant who is part of a result stays when their last member goes.
DROP TRIGGER drop_empty_entrant;
CREATE TRIGGER drop_empty_entrant AFTER DELETE ON members
WHEN NOT EXISTS (SELECT 1 FROM members WHERE entrant_id = old.entrant_id)
BEGIN
    DELETE FROM entrants WHERE id = old.entrant_id
        AND NOT EXISTS (SELECT 1 FROM event_submissions WHERE entrant_id = old.entrant_id)
        AND NOT EXISTS (SELECT 1 FROM events WHERE id = old.event_id AND revealed);
    UPDATE entrants SET team_code = NULL WHERE id = old.entrant_id;
END;

CREATE TRIGGER keep_public_answers BEFORE DELETE ON entrants
BEGIN
    UPDATE messages SET entrant_id = NULL WHERE entrant_id = old.id AND public;
END;
