-- The judges are shared by time used. db/fair_share.h has the rules.

-- A person's judge time, as it stood at `at_ms`.
CREATE TABLE judge_use (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    used_ms REAL NOT NULL,
    at_ms INTEGER NOT NULL
) STRICT;

-- The class that a job waits with: its own, except for the entries of a heavy user.
ALTER TABLE queue ADD tier INTEGER NOT NULL DEFAULT 0;
-- Within a tier the least goes first. All reruns have 0.
ALTER TABLE queue ADD due_ms INTEGER NOT NULL DEFAULT 0;
UPDATE queue SET tier = class, due_ms = iif(class = 2, 0, old.position)
FROM turns AS old WHERE old.submission_id = queue.submission_id;

DROP VIEW turns;
DROP TABLE ticket_roll;
DROP INDEX queue_in_order;
ALTER TABLE queue DROP lap;
ALTER TABLE queue DROP ticket;
CREATE INDEX queue_in_order ON queue (device, tier, due_ms) WHERE running = 0;
CREATE INDEX queue_by_place ON queue (running DESC, tier, due_ms);
CREATE INDEX queue_demoted ON queue (due_ms) WHERE tier <> class;

-- The judges that an admin has drained, by name; '' is the whole site.
CREATE TABLE drains (judge TEXT PRIMARY KEY) STRICT;

-- Why a judge failed is for admins alone, so it moves from the result to their audit log.
INSERT INTO audit (event_id, at_ms, actor, action, path, detail)
SELECT 0, finished_ms, 'the site', 'could not judge a submission', '/api/v1/submissions/' || id,
       result ->> 'message'
FROM submissions CROSS JOIN submission_texts ON submission_id = id
WHERE verdict = 'judge_error' ORDER BY finished_ms;
UPDATE submission_texts SET result = json_set(result, '$.message',
    'The judge failed, through no fault of your code. This does not count against you: please submit again.')
WHERE submission_id IN (SELECT id FROM submissions WHERE verdict = 'judge_error');
