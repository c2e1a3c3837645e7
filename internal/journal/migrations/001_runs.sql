-- Times are Unix milliseconds. Columns marked JSON hold one document.

CREATE TABLE identity (id TEXT NOT NULL) STRICT;
INSERT INTO identity VALUES (lower(hex(randomblob(8))));

CREATE TABLE runs (
    number    INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    workflow  TEXT NOT NULL,
    title     TEXT NOT NULL,
    branch    TEXT NOT NULL,
    base      TEXT NOT NULL,
    created   INTEGER NOT NULL,
    cancelled INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What a run pinned, apart from runs so that listing them reads little.
CREATE TABLE pins (
    run      INTEGER PRIMARY KEY REFERENCES runs,
    request  TEXT NOT NULL, -- JSON
    settings TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE stages (
    run     INTEGER NOT NULL REFERENCES runs,
    seq     INTEGER NOT NULL,
    command TEXT NOT NULL,
    next    TEXT NOT NULL, -- JSON
    state   TEXT NOT NULL,
    reason  TEXT NOT NULL,
    until   INTEGER NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (run, seq)
) STRICT;

CREATE TABLE steps (
    run      INTEGER NOT NULL REFERENCES runs,
    key      TEXT NOT NULL,
    input    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    role     TEXT NOT NULL,
    agent    TEXT NOT NULL,
    task     TEXT NOT NULL,
    attempt  INTEGER NOT NULL,
    started  INTEGER NOT NULL,
    finished INTEGER NOT NULL, -- 0 while data is progress and not yet the outcome
    data     TEXT NOT NULL,    -- JSON
    PRIMARY KEY (run, key, input)
) STRICT;

CREATE TABLE spend (
    run    INTEGER NOT NULL REFERENCES runs,
    step   TEXT NOT NULL,
    role   TEXT NOT NULL,
    agent  TEXT NOT NULL,
    task   TEXT NOT NULL,
    turns  INTEGER NOT NULL,
    input  INTEGER,
    cached INTEGER,
    output INTEGER,
    usd    REAL
) STRICT;
CREATE INDEX spend_by_run ON spend (run);

CREATE TABLE tasks (
    run      INTEGER NOT NULL REFERENCES runs,
    id       TEXT NOT NULL,
    position INTEGER NOT NULL,
    task     TEXT NOT NULL, -- JSON
    state    TEXT NOT NULL,
    PRIMARY KEY (run, id)
) STRICT;

-- The latest state of each check on the run's branch.
CREATE TABLE checks (
    run   INTEGER NOT NULL REFERENCES runs,
    name  TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (run, name)
) STRICT;

CREATE TABLE questions (
    run       INTEGER NOT NULL REFERENCES runs,
    number    INTEGER NOT NULL,
    stage     INTEGER NOT NULL,
    key       TEXT NOT NULL,
    input     TEXT NOT NULL,
    question  TEXT NOT NULL, -- JSON
    withdrawn INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, number),
    UNIQUE (run, key, input)
) STRICT;

CREATE TABLE inbox (
    seq      INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL REFERENCES runs,
    kind     TEXT NOT NULL,
    question INTEGER,
    option   TEXT NOT NULL,
    text     TEXT NOT NULL,
    channel  TEXT NOT NULL,
    at       INTEGER NOT NULL,
    UNIQUE (run, question)
) STRICT;

CREATE TABLE events (
    seq     INTEGER PRIMARY KEY,
    run     INTEGER NOT NULL REFERENCES runs,
    at      INTEGER NOT NULL,
    subject TEXT NOT NULL,
    level   TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_run ON events (run);

CREATE TABLE files (
    run  INTEGER NOT NULL REFERENCES runs,
    path TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (run, path)
) STRICT;

CREATE TABLE intents (
    run    INTEGER NOT NULL REFERENCES runs,
    change TEXT NOT NULL,
    sha    TEXT NOT NULL,
    PRIMARY KEY (run, change, sha)
) STRICT;

CREATE TABLE leases (
    workspace TEXT PRIMARY KEY,
    run       TEXT NOT NULL,
    holder    TEXT NOT NULL,
    UNIQUE (run, holder)
) STRICT;

CREATE TABLE passes (
    fingerprint TEXT PRIMARY KEY,
    state       TEXT NOT NULL
) STRICT;
