-- Owned by pipeline.
CREATE TABLE episodes (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    idea            TEXT NOT NULL,
    requested_by    TEXT NOT NULL,
    -- Where its notices go. Null for one made at the command line.
    audience        TEXT,
    state           TEXT NOT NULL,
    -- The newest version that passed its checks.
    current_version INTEGER REFERENCES versions,
    -- The yes or no that stands, if any.
    decision_id     INTEGER REFERENCES decisions,
    created_at      INTEGER NOT NULL
) STRICT;

CREATE INDEX episodes_by_audience ON episodes (audience, state);

CREATE TABLE versions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    episode_id   INTEGER NOT NULL REFERENCES episodes,
    state        TEXT NOT NULL DEFAULT 'making' CHECK (state IN ('making', 'ready', 'failed', 'dropped')),
    brief        TEXT NOT NULL,
    failure      TEXT,
    -- Set together when it becomes ready, and never changed: everything about the finished short,
    -- the hash of all that would go out, and what the copy check compares.
    short        TEXT,
    seal         TEXT,
    frames       INTEGER,
    fingerprint  BLOB,
    created_at   INTEGER NOT NULL,
    shown_at     INTEGER,
    delivered_at INTEGER
) STRICT;

CREATE INDEX versions_by_episode ON versions (episode_id);
CREATE INDEX versions_by_frames ON versions (frames);

CREATE TRIGGER versions_are_immutable BEFORE UPDATE OF state, brief, short, seal ON versions WHEN old.state = 'ready' BEGIN
    SELECT raise(ABORT, 'a finished version cannot change');
END;

-- No foreign key on the item: the row must outlive an erased original, to show that it is gone.
CREATE TABLE version_items (
    version_id INTEGER NOT NULL REFERENCES versions,
    item_id    INTEGER NOT NULL,
    PRIMARY KEY (version_id, item_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX version_items_by_item ON version_items (item_id);

-- Each role's result, under the hash of its input.
CREATE TABLE steps (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    episode_id  INTEGER NOT NULL REFERENCES episodes,
    version_id  INTEGER NOT NULL REFERENCES versions,
    role        TEXT NOT NULL,
    input_hash  TEXT NOT NULL,
    input       TEXT NOT NULL,
    output      TEXT NOT NULL,
    summary     TEXT NOT NULL,
    millis      INTEGER NOT NULL,
    finished_at INTEGER NOT NULL,
    UNIQUE (episode_id, role, input_hash)
) STRICT;

CREATE TABLE decisions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    episode_id  INTEGER NOT NULL REFERENCES episodes,
    version_id  INTEGER REFERENCES versions,
    kind        TEXT NOT NULL CHECK (kind IN ('approve', 'veto', 'undo')),
    -- A yes names what will go out, and where.
    seal        TEXT,
    destination TEXT,
    reason      TEXT,
    decided_by  TEXT NOT NULL,
    decided_at  INTEGER NOT NULL
) STRICT;

CREATE INDEX decisions_by_episode ON decisions (episode_id);

-- The versions that may be given a yes or delivered: current, finished, and holding nothing withdrawn.
CREATE VIEW sound_versions AS
SELECT versions.id, episode_id, seal, episodes.state AS episode_state, decision_id
FROM versions JOIN episodes ON episodes.id = episode_id AND current_version = versions.id
WHERE NOT EXISTS (SELECT 1 FROM version_items LEFT JOIN items ON items.id = item_id
                  WHERE version_id = versions.id AND (items.id IS NULL OR withdrawn_at IS NOT NULL));
