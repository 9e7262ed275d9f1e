-- Owned by bot. Slack's own timestamps, which also name messages, are kept as text.
CREATE TABLE slack_channels (
    id              TEXT PRIMARY KEY,
    -- Catching up never reads further back than this.
    first_connected INTEGER NOT NULL,
    caught_up_to    INTEGER NOT NULL
) STRICT;

-- The family's messages that carry files.
CREATE TABLE slack_posts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    channel   TEXT NOT NULL,
    ts        TEXT NOT NULL,
    thread_ts TEXT,
    user      TEXT NOT NULL,
    -- Posts of one batch get one answer: a post on its own, or all that a catch-up found.
    batch     TEXT NOT NULL,
    UNIQUE (channel, ts)
) STRICT;

CREATE INDEX slack_posts_by_batch ON slack_posts (batch);

-- What was said with a post or just after it, by the message that said it.
CREATE TABLE slack_words (
    post_id INTEGER NOT NULL REFERENCES slack_posts,
    ts      TEXT NOT NULL,
    words   TEXT NOT NULL,
    PRIMARY KEY (post_id, ts)
) STRICT, WITHOUT ROWID;

CREATE TABLE slack_files (
    id        TEXT PRIMARY KEY,
    post_id   INTEGER NOT NULL REFERENCES slack_posts,
    name      TEXT NOT NULL,
    -- What became of it, as JSON. Null until it has been fetched.
    fate      TEXT,
    item_id   INTEGER,
    deleted   INTEGER NOT NULL DEFAULT 0,
    posted_at INTEGER NOT NULL
) STRICT;

CREATE INDEX slack_files_by_post ON slack_files (post_id);
CREATE INDEX slack_files_by_item ON slack_files (item_id);
CREATE INDEX slack_files_by_time ON slack_files (posted_at);
CREATE INDEX slack_files_to_fetch ON slack_files (post_id) WHERE fate IS NULL;

-- The outbox: each message as it should look, and as it last did.
CREATE TABLE slack_messages (
    key          TEXT PRIMARY KEY,
    channel      TEXT NOT NULL,
    thread_ts    TEXT,
    wanted       TEXT NOT NULL,
    shown        TEXT,
    ts           TEXT,
    created_at   INTEGER NOT NULL,
    -- Set before posting. If it is set and `ts` is not, the message may be there already.
    attempted_at INTEGER
) STRICT;

CREATE INDEX slack_messages_by_ts ON slack_messages (channel, ts);

CREATE TABLE slack_previews (
    version_id  INTEGER PRIMARY KEY,
    file_id     TEXT NOT NULL,
    uploads     INTEGER NOT NULL,
    uploaded_at INTEGER NOT NULL,
    completed   INTEGER NOT NULL DEFAULT 0,
    ts          TEXT
) STRICT;
