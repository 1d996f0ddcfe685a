-- The site's own problems. server/site/problem_store.h has the rules.

CREATE TABLE own_problems (
    slug TEXT PRIMARY KEY,
    in_folder INTEGER NOT NULL DEFAULT 0, -- the folder of --problems has it now
    withdrawn INTEGER NOT NULL DEFAULT 0, -- it has left that folder
    draft TEXT NOT NULL, -- the digest of a package
    edited_by INTEGER REFERENCES users ON DELETE SET NULL,
    edited_ms INTEGER NOT NULL,
    edited_by_upload INTEGER NOT NULL,
    verification_id INTEGER REFERENCES submissions ON DELETE SET NULL, -- the latest
    verified TEXT -- the digest of the package that it is of
) STRICT;
CREATE INDEX own_problems_by_editor ON own_problems (edited_by);
CREATE INDEX own_problems_by_verification ON own_problems (verification_id);

CREATE TABLE authors (
    slug TEXT NOT NULL REFERENCES own_problems ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (slug, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX authors_by_user ON authors (user_id);

-- As in catalogue/package.h. One is kept while it is a draft, a revision or the last verified.
CREATE TABLE packages (
    slug TEXT NOT NULL REFERENCES own_problems ON DELETE CASCADE,
    digest TEXT NOT NULL,
    code_digest TEXT NOT NULL,
    title TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (slug, digest)
) STRICT;

-- Each package that has been published. The last is the problem as the site has it.
CREATE TABLE revisions (
    slug TEXT NOT NULL REFERENCES own_problems ON DELETE CASCADE,
    number INTEGER NOT NULL,
    digest TEXT NOT NULL,
    version TEXT NOT NULL, -- as the warpjudge that last loaded it computes it
    uploaded INTEGER NOT NULL, -- rather than read from the folder, and so not trusted
    user_id INTEGER REFERENCES users ON DELETE SET NULL,
    created_ms INTEGER NOT NULL,
    PRIMARY KEY (slug, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX revisions_by_user ON revisions (user_id);

CREATE VIEW last_revisions AS
SELECT * FROM revisions AS own
WHERE number = (SELECT max(number) FROM revisions WHERE slug = own.slug);

-- The revision that an event keeps, while the last has another version.
ALTER TABLE event_problems ADD kept_revision INTEGER;

-- The version under which an event's entries are judged now.
CREATE VIEW event_versions AS
SELECT event_id, problem,
       coalesce((SELECT version FROM revisions WHERE slug = problem AND number = kept_revision),
                (SELECT version FROM problems WHERE slug = problem)) AS version
FROM event_problems;

-- A screen's `par`, that of the board under which its entries count, and that of today's board.
CREATE VIEW screen_pars AS
SELECT asked.event_id, asked.problem, position, par AS kept,
       (SELECT par FROM board_details AS board
        WHERE board.problem = asked.problem AND board.device = events.device AND par NOTNULL
            AND problem_version = coalesce(counted_version, version)
            AND coalesce(cost_model = counted_model, NOT retired)
        ORDER BY preference DESC, board.id DESC) AS counted,
       (SELECT par FROM board_details AS board
        WHERE board.problem = asked.problem AND board.device = events.device AND NOT superseded
        ORDER BY preference DESC, board.id DESC) AS present
FROM events CROSS JOIN event_problems AS asked ON asked.event_id = events.id
    JOIN event_versions USING (event_id, problem)
WHERE kind = 'screen' AND (device <> 'emulator' OR scoring = 'groups');

CREATE TRIGGER keep_par AFTER UPDATE OF calibrated_id ON events
BEGIN
    UPDATE event_problems SET par = (SELECT coalesce(counted, kept) FROM screen_pars
        WHERE event_id = new.id AND problem = event_problems.problem) WHERE event_id = new.id;
END;
