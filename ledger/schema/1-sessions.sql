CREATE TABLE sessions (
    id      TEXT PRIMARY KEY,
    host    TEXT NOT NULL,
    project TEXT NOT NULL,
    root    TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended   INTEGER
) WITHOUT ROWID;

CREATE TABLE prompts (
    session TEXT NOT NULL,
    at      INTEGER NOT NULL,
    text    TEXT NOT NULL,
    own     INTEGER NOT NULL, -- the user typed it
    PRIMARY KEY (session, at)
);

-- Each time a hook spoke up or broke down.
CREATE TABLE incidents (
    at      INTEGER NOT NULL,
    session TEXT NOT NULL,
    kind    TEXT NOT NULL,
    rule    TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL,
    PRIMARY KEY (at, session, rule)
);
