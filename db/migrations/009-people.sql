-- Company sign-in, names and addresses, invitations for groups, and mail.

-- Who an account is to an OpenID Connect provider.
CREATE TABLE identities (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    UNIQUE (issuer, subject)
) STRICT;

-- Sign-ins that have succeeded, until they would have expired.
CREATE TABLE spent_nonces (
    nonce TEXT PRIMARY KEY,
    expires_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE contacts (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    full_name TEXT,
    email TEXT COLLATE NOCASE,
    confirmed INTEGER NOT NULL -- the address is known to be theirs
) STRICT;
CREATE INDEX contacts_by_email ON contacts (email);

ALTER TABLE links ADD COLUMN uses_left INTEGER NOT NULL DEFAULT 1;
ALTER TABLE links ADD COLUMN label TEXT;
ALTER TABLE links ADD COLUMN email TEXT; -- where an invitation was sent

CREATE TRIGGER drop_used_link AFTER UPDATE OF uses_left ON links WHEN new.uses_left = 0
BEGIN
    DELETE FROM links WHERE hash = new.hash;
END;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message_id TEXT NOT NULL,
    user_id INTEGER REFERENCES users ON DELETE CASCADE,
    recipient TEXT NOT NULL,
    subject TEXT NOT NULL,
    text TEXT, -- it may hold a link, so it is kept only while the mail waits
    link_hash TEXT, -- of that link, in `links` or `tokens`
    created_ms INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting', -- or sent, failed or cancelled
    attempts INTEGER NOT NULL DEFAULT 0,
    due_ms INTEGER NOT NULL,
    failure TEXT -- of the last attempt
) STRICT;
CREATE INDEX outbox_waiting ON outbox (due_ms) WHERE state = 'waiting';
CREATE INDEX outbox_by_age ON outbox (created_ms);
CREATE INDEX outbox_by_user ON outbox (user_id) WHERE user_id IS NOT NULL;

-- Mail about a candidate that the site owes: a 'reminder' to them, or 'finished' to the staff.
CREATE TABLE notices (
    entrant_id INTEGER NOT NULL REFERENCES candidates ON DELETE CASCADE,
    kind TEXT NOT NULL,
    due_ms INTEGER NOT NULL,
    PRIMARY KEY (entrant_id, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX notices_by_time ON notices (due_ms);

CREATE TRIGGER note_finish AFTER UPDATE OF finished_ms ON candidates
WHEN old.finished_ms IS NULL AND new.finished_ms IS NOT NULL AND NOT new.preview
BEGIN
    INSERT OR REPLACE INTO notices VALUES (new.entrant_id, 'finished', new.finished_ms);
END;

CREATE TRIGGER stop_misaddressed_mail AFTER UPDATE OF email ON candidates
WHEN new.email IS NOT old.email
BEGIN
    UPDATE outbox SET state = 'cancelled', text = NULL, failure = 'the address was corrected'
    WHERE user_id = new.user_id AND state = 'waiting';
END;

CREATE TRIGGER forget_deleted_person AFTER UPDATE OF role ON users WHEN new.role = 'deleted'
BEGIN
    DELETE FROM outbox WHERE user_id = new.id;
    DELETE FROM identities WHERE user_id = new.id;
    DELETE FROM contacts WHERE user_id = new.id;
END;

-- A roster's place for somebody who has no account yet. Whoever confirms the address gets it.
CREATE TABLE reservations (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    email TEXT NOT NULL COLLATE NOCASE,
    team TEXT,
    PRIMARY KEY (event_id, email)
) STRICT, WITHOUT ROWID;
CREATE INDEX reservations_by_email ON reservations (email);
