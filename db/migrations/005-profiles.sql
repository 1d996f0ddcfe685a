-- Nsight Compute's reports. They are large, so they lie apart from the results, and only the latest
-- are kept.
CREATE TABLE profile_reports (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    base64 TEXT NOT NULL
) STRICT;
CREATE INDEX profile_reports_by_user ON profile_reports (user_id, submission_id);
