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
-- A session is listed in order. Uniqueness makes it safe to store a spooled receipt twice.
CREATE UNIQUE INDEX receipts_by_session ON receipts (session, at, call);

-- What each call showed, as JSON. The key lets the auditor read the last few facts of a topic and no others,
-- however long the session is. A late result joins the unfinished one that it settles, as a row with `open` = 0.
CREATE TABLE facts (
    session TEXT NOT NULL,
    topic   TEXT NOT NULL,
    at      INTEGER NOT NULL,
    call    TEXT NOT NULL,
    step    INTEGER NOT NULL,
    open    INTEGER NOT NULL,
    fact    TEXT NOT NULL,
    PRIMARY KEY (session, topic, at, call, step, open)
) WITHOUT ROWID;
