-- Owned by knowledge.
CREATE TABLE items (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    hash          TEXT NOT NULL UNIQUE,
    -- The original file name, for people to read. It is never used as a path.
    name          TEXT NOT NULL,
    -- media::Facts and media::measure::Measures, as JSON.
    facts         TEXT NOT NULL,
    measures      TEXT NOT NULL,
    -- The path of a file indexed where it lies; otherwise the item is a blob.
    location      BLOB,
    -- That file's size and time when it was read. If they change, it is no longer this item.
    stamp         TEXT,
    -- When it was taken, by the file or its sidecar. Never guessed from `added_at`.
    taken_at      TEXT,
    taken_source  TEXT CHECK (taken_source IN ('file', 'sidecar')),
    added_at      INTEGER NOT NULL,
    -- Set when someone handed it to the studio, as opposed to importing it in bulk.
    posted_at     INTEGER,
    withdrawn_at  INTEGER,
    used_at       INTEGER,
    -- The halves of a Live Photo share one of these. The clip then points at the photo.
    live_photo_id TEXT,
    pair_key      TEXT,
    companion_of  INTEGER REFERENCES items ON DELETE CASCADE,
    -- The first item of its burst or set of copies, found through the two numbers below.
    group_id      INTEGER NOT NULL DEFAULT 0,
    likeness      INTEGER NOT NULL,
    taken_second  INTEGER,
    observed      INTEGER NOT NULL DEFAULT 0,
    observe_tries INTEGER NOT NULL DEFAULT 0,
    -- Rises with every change, so that an index in memory reads only what is new.
    revision      INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX items_by_revision ON items (revision);
CREATE INDEX items_by_live_photo ON items (live_photo_id) WHERE live_photo_id IS NOT NULL;
CREATE INDEX items_by_pair ON items (pair_key) WHERE pair_key IS NOT NULL;
CREATE INDEX items_by_companion ON items (companion_of) WHERE companion_of IS NOT NULL;
CREATE INDEX items_by_second ON items (taken_second) WHERE taken_second IS NOT NULL;
CREATE INDEX items_to_observe ON items (observe_tries, posted_at DESC) WHERE observed = 0 AND companion_of IS NULL;
-- Two hashes that differ in three bits or fewer agree in at least one quarter.
CREATE INDEX items_by_likeness_0 ON items (likeness & 65535);
CREATE INDEX items_by_likeness_1 ON items (likeness >> 16 & 65535);
CREATE INDEX items_by_likeness_2 ON items (likeness >> 32 & 65535);
CREATE INDEX items_by_likeness_3 ON items (likeness >> 48 & 65535);

CREATE TABLE library_clock (revision INTEGER NOT NULL, erasures INTEGER NOT NULL) STRICT;
INSERT INTO library_clock VALUES (0, 0);

CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    UPDATE library_clock SET revision = revision + 1;
    UPDATE items SET revision = (SELECT revision FROM library_clock) WHERE id = new.id;
END;

CREATE TRIGGER item_changed AFTER UPDATE ON items WHEN new.revision = old.revision BEGIN
    UPDATE library_clock SET revision = revision + 1;
    UPDATE items SET revision = (SELECT revision FROM library_clock) WHERE id = new.id;
END;

CREATE TRIGGER item_erased AFTER DELETE ON items BEGIN
    UPDATE library_clock SET erasures = erasures + 1;
END;

-- The first layer of knowledge: what the model saw.
CREATE TABLE observations (
    item_id  INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    model    TEXT NOT NULL,
    seen     TEXT NOT NULL,
    -- Copied out of `seen` for the index.
    species  TEXT,
    document INTEGER NOT NULL,
    people   INTEGER NOT NULL,
    place    TEXT,
    strength REAL NOT NULL,
    meaning  BLOB NOT NULL,
    likeness BLOB NOT NULL
) STRICT;

-- The pets, and the props and rooms that the family has named.
CREATE TABLE members (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    role        TEXT NOT NULL CHECK (role IN ('pet', 'prop', 'room'))
) STRICT;

-- Who is in what. A told appearance is also a reference picture, and displaces an observed one.
CREATE TABLE appearances (
    item_id   INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    layer     TEXT NOT NULL CHECK (layer IN ('observed', 'told')),
    PRIMARY KEY (item_id, member_id)
) STRICT;

CREATE INDEX appearances_by_member ON appearances (layer, member_id);

CREATE TRIGGER appearance_added AFTER INSERT ON appearances BEGIN
    UPDATE items SET revision = revision WHERE id = new.item_id;
END;

CREATE TRIGGER appearance_removed AFTER DELETE ON appearances BEGIN
    UPDATE items SET revision = revision WHERE id = old.item_id;
END;

-- The other two layers: what the family told, and what it answered when asked.
CREATE TABLE facts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    member_id INTEGER REFERENCES members ON DELETE CASCADE,
    item_id   INTEGER REFERENCES items ON DELETE CASCADE,
    aspect    TEXT NOT NULL CHECK (aspect IN ('kind', 'birthday', 'marking', 'trait', 'description')),
    -- What within the aspect it speaks of, such as "baths". A newer fact on the same matter replaces it.
    matter    TEXT NOT NULL,
    value     TEXT NOT NULL,
    layer     TEXT NOT NULL CHECK (layer IN ('told', 'asked')),
    told_by   TEXT NOT NULL,
    told_at   INTEGER NOT NULL,
    CHECK ((member_id IS NULL) != (item_id IS NULL))
) STRICT;

CREATE UNIQUE INDEX facts_by_member ON facts (member_id, aspect, matter) WHERE member_id IS NOT NULL;
CREATE UNIQUE INDEX facts_by_item ON facts (item_id, aspect, matter) WHERE item_id IS NOT NULL;

CREATE TRIGGER item_described AFTER INSERT ON facts BEGIN
    UPDATE items SET revision = revision WHERE id = new.item_id;
END;

CREATE TRIGGER description_forgotten AFTER DELETE ON facts BEGIN
    UPDATE items SET revision = revision WHERE id = old.item_id;
END;

CREATE TABLE questions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The same question is never asked twice.
    key         TEXT NOT NULL UNIQUE,
    question    TEXT NOT NULL,
    asked_at    INTEGER,
    answered_at INTEGER
) STRICT;

-- Files already looked at, so that an import resumes and a watched folder is cheap to scan.
CREATE TABLE imported_files (
    path        BLOB PRIMARY KEY,
    stamp       TEXT NOT NULL,
    -- The one or the other.
    hash        TEXT,
    refusal     TEXT
) STRICT, WITHOUT ROWID;
