-- 1 where the check did not run, since it had run on the same files before.
ALTER TABLE checks ADD COLUMN remembered INTEGER NOT NULL DEFAULT 0;

-- How each check last ended, by a fingerprint of all that it depended on. This is
-- only a cache. The older one may hold passes that a fresh clone would not give.
DROP TABLE passes;
CREATE TABLE verdicts (
    fingerprint TEXT PRIMARY KEY,
    state       TEXT NOT NULL,
    tests       TEXT NOT NULL -- JSON
) STRICT;

-- The user's answer to the question no_checks. There is at most one row.
CREATE TABLE test_command (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    command  TEXT NOT NULL
) STRICT;
