-- Times are Unix milliseconds. Counts of tokens are o200k_base.

-- A handle's bookkeeping stands apart from its body, so renewing it is cheap.
CREATE TABLE originals (
    id       INTEGER PRIMARY KEY,
    identity TEXT    NOT NULL,
    handle   TEXT    NOT NULL,
    tool     TEXT    NOT NULL,
    readonly INTEGER NOT NULL,
    digest   BLOB    NOT NULL, -- SHA-256 of the result
    size     INTEGER NOT NULL, -- of the body
    used     INTEGER NOT NULL,
    expires  INTEGER NOT NULL,
    UNIQUE (identity, handle)
) STRICT;
CREATE INDEX originals_by_use ON originals (used);
CREATE INDEX originals_by_expiry ON originals (expires);

CREATE TABLE bodies (
    original INTEGER PRIMARY KEY,
    body     BLOB NOT NULL -- zstd: a line of JSON about the call, then the result
) STRICT;

-- What a dead handle was, so that its error can say whether to call again.
CREATE TABLE tombstones (
    id       INTEGER PRIMARY KEY,
    identity TEXT    NOT NULL,
    handle   TEXT    NOT NULL,
    tool     TEXT    NOT NULL,
    readonly INTEGER NOT NULL
) STRICT;
CREATE INDEX tombstones_by_handle ON tombstones (identity, handle);

CREATE TABLE occupied (bytes INTEGER NOT NULL) STRICT; -- the sum of originals.size
INSERT INTO occupied VALUES (0);

CREATE TRIGGER original_stored AFTER INSERT ON originals BEGIN
    UPDATE occupied SET bytes = bytes + new.size;
END;

CREATE TRIGGER original_removed AFTER DELETE ON originals BEGIN
    UPDATE occupied SET bytes = bytes - old.size;
    DELETE FROM bodies WHERE original = old.id;
    INSERT INTO tombstones (identity, handle, tool, readonly)
        VALUES (old.identity, old.handle, old.tool, old.readonly);
    DELETE FROM tombstones WHERE id <= last_insert_rowid() - 100000;
END;

-- A row for each Entry, whose fields describe the columns.
CREATE TABLE ledger (
    id       INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    day      TEXT    NOT NULL, -- the local date at the time: 2006-01-02
    kind     TEXT    NOT NULL,
    session  TEXT    NOT NULL,
    host     TEXT    NOT NULL,
    server   TEXT    NOT NULL,
    tool     TEXT    NOT NULL,
    strategy TEXT    NOT NULL,
    handle   TEXT    NOT NULL,
    original INTEGER NOT NULL,
    shown    INTEGER NOT NULL,
    sent     INTEGER NOT NULL,
    spilled  INTEGER NOT NULL
) STRICT;
CREATE INDEX ledger_by_time ON ledger (at);

CREATE TABLE savings (
    entry  INTEGER NOT NULL, -- ledger.id
    step   INTEGER NOT NULL, -- the order in which the methods ran
    method TEXT    NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (entry, step)
) STRICT, WITHOUT ROWID;

-- A row for each View, of the most recent entries only.
CREATE TABLE views (
    entry     INTEGER PRIMARY KEY, -- ledger.id
    expires   INTEGER NOT NULL,
    arguments TEXT    NOT NULL,
    original  TEXT    NOT NULL,
    shown     TEXT    NOT NULL
) STRICT;
CREATE INDEX views_by_expiry ON views (expires);

-- The sums of ledger and savings by day, so that totals never scan the rows.
CREATE TABLE daily (
    day      TEXT    NOT NULL,
    server   TEXT    NOT NULL,
    tool     TEXT    NOT NULL,
    kind     TEXT    NOT NULL,
    entries  INTEGER NOT NULL,
    original INTEGER NOT NULL,
    shown    INTEGER NOT NULL,
    sent     INTEGER NOT NULL,
    spilled  INTEGER NOT NULL,
    PRIMARY KEY (day, server, tool, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE daily_savings (
    day     TEXT    NOT NULL,
    method  TEXT    NOT NULL,
    entries INTEGER NOT NULL,
    tokens  INTEGER NOT NULL,
    PRIMARY KEY (day, method)
) STRICT, WITHOUT ROWID;
