-- The queue of many judges. A job's place in the order is stored, so that the next job is found by
-- an index, however many wait. db/queue.c keeps it.

-- The model that must judge it. NULL is any GPU, and '' any judge at all.
ALTER TABLE queue ADD device TEXT;
-- 1 for a person's first unfinished job of its class, 2 for their second. All reruns have 0.
ALTER TABLE queue ADD lap INTEGER NOT NULL DEFAULT 0;
-- It was on a judge that died, so it shares a judge no more.
ALTER TABLE queue ADD alone INTEGER NOT NULL DEFAULT 0;
-- While it was running.
ALTER TABLE queue ADD cancelled INTEGER NOT NULL DEFAULT 0;

-- A person's jobs of one class now all bear the same ticket.
UPDATE queue SET lap = iif(class = 2, 0, old.lap), ticket = iif(class = 2, 0, old.place)
FROM (SELECT submission_id AS id,
             row_number() OVER (PARTITION BY class, user_id ORDER BY submission_id) AS lap,
             min(ticket) OVER (PARTITION BY class, user_id) AS place
      FROM queue) AS old
WHERE submission_id = old.id;

UPDATE queue SET device = (
    SELECT iif(submissions.kind = 'analyse', '', events.device) FROM submissions
    LEFT JOIN entrants ON entrants.id = entrant_id LEFT JOIN events ON events.id = event_id
    WHERE submissions.id = submission_id);

CREATE TABLE ticket_roll (last INTEGER NOT NULL) STRICT;
INSERT INTO ticket_roll SELECT coalesce(max(ticket), 0) FROM queue;

CREATE INDEX queue_in_order ON queue (device, class, lap, ticket) WHERE running = 0;
CREATE INDEX queue_by_person ON queue (class, user_id);

DROP VIEW turns;
CREATE VIEW turns AS
SELECT submission_id, running,
       row_number() OVER (PARTITION BY running ORDER BY class, lap, ticket, submission_id)
           AS position
FROM queue;
