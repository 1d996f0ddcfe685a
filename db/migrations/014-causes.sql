-- Whether an event's entries are examined for the cause of a rejection, and for races.

ALTER TABLE events ADD causes INTEGER NOT NULL DEFAULT 0;
