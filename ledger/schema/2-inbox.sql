-- All that waits for the person, and what became of it.
CREATE TABLE items (
    number      INTEGER PRIMARY KEY AUTOINCREMENT, -- an id that was once shown never names another item
    kind        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    project     TEXT,
    session     TEXT,
    content     TEXT NOT NULL, -- JSON: what the person reads, and what approving does
    state       TEXT NOT NULL,
    note        TEXT,          -- the answer, or the reason
    revision    INTEGER NOT NULL, -- grows with each change, so that nobody settles what they have not seen
    created     INTEGER NOT NULL,
    confirmed   INTEGER NOT NULL, -- when it was last known to be current
    settled     INTEGER,
    cause_gone  INTEGER NOT NULL DEFAULT 0
);
-- Also what a session start reads, however many items are closed.
CREATE UNIQUE INDEX one_open_item ON items (kind, subject) WHERE state = 'open';
CREATE INDEX items_by_subject ON items (kind, subject);

-- Rows are only ever added.
CREATE TABLE item_history (
    item INTEGER NOT NULL,
    at   INTEGER NOT NULL,
    what TEXT NOT NULL,
    note TEXT
);
CREATE INDEX history_by_item ON item_history (item);
