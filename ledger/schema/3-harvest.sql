-- What harvest made of each receipt, as JSON, so that no command is analysed twice. No hook writes here.
CREATE TABLE readings (
    receipt INTEGER PRIMARY KEY,
    reading TEXT NOT NULL
);
-- A receipt's id can be used again once it is deleted.
CREATE TRIGGER readings_follow_receipts AFTER DELETE ON receipts BEGIN
    DELETE FROM readings WHERE receipt = old.id;
END;

-- Each decision that was entered in the trial of the divergent challenge.
CREATE TABLE challenges (
    number   INTEGER PRIMARY KEY,
    decision TEXT,                       -- the inbox item's id, or else
    plan_of  TEXT,                       -- the session that presented a plan
    held_out INTEGER NOT NULL,
    given    INTEGER NOT NULL DEFAULT 0, -- the agent gave a challenge, with its fact
    shown    INTEGER NOT NULL DEFAULT 0, -- how often the person was shown the plan
    accepted INTEGER NOT NULL DEFAULT 0  -- they accepted it in the end
);
