-- Times are microseconds since the Unix epoch, in UTC.

CREATE TABLE receipts (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    session TEXT NOT NULL,
    agent   TEXT,
    call    TEXT NOT NULL,
    tool    TEXT NOT NULL,
    cwd     TEXT NOT NULL,
    command TEXT,
    subject TEXT,
    outcome TEXT NOT NULL,
    exit    INTEGER,
    output  TEXT NOT NULL
);
-- The auditor reads one session backwards. Uniqueness makes it safe to store a spooled receipt twice.
CREATE UNIQUE INDEX receipts_by_session ON receipts (session, at, call);
