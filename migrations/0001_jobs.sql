-- Owned by crates/store. Times here and in every table are milliseconds since 1970, UTC.
CREATE TABLE jobs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    queue       TEXT NOT NULL,
    -- A second job with the same key is dropped, even after the first has finished.
    key         TEXT,
    -- Jobs that share a lane run one at a time, oldest first.
    lane        TEXT,
    payload     TEXT NOT NULL,
    state       TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'running', 'done', 'failed')),
    failures    INTEGER NOT NULL DEFAULT 0,
    crashes     INTEGER NOT NULL DEFAULT 0,
    -- The process that is running it, by the name of its lock file.
    owner       TEXT,
    error       TEXT,
    created_at  INTEGER NOT NULL,
    run_at      INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;

CREATE UNIQUE INDEX jobs_by_key ON jobs (queue, key) WHERE key IS NOT NULL;
CREATE INDEX jobs_by_state ON jobs (state, queue, id);
CREATE INDEX open_jobs_by_lane ON jobs (queue, lane, id) WHERE finished_at IS NULL;
