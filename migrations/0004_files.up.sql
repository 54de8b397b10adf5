-- A file has no item until all of its bytes have arrived.
CREATE TABLE files (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C",
    name         text COLLATE "C" NOT NULL,
    type         text NOT NULL DEFAULT '',
    size         bigint NOT NULL DEFAULT 0,
    sha256       text NOT NULL DEFAULT '',
    by_kind      text NOT NULL,
    by_id        text COLLATE "C" NOT NULL,
    by_name      text NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, item_id, name)
);
CREATE INDEX files_unfinished ON files (at) WHERE item_id IS NULL;

-- Bytes are kept in pieces of one size, so that no transfer holds a whole file
-- in memory, or a connection while it waits for a slow client.
CREATE TABLE file_chunks (
    workspace_id text COLLATE "C" NOT NULL,
    file_id      text COLLATE "C" NOT NULL,
    n            integer NOT NULL,
    data         bytea NOT NULL,
    PRIMARY KEY (workspace_id, file_id, n),
    FOREIGN KEY (workspace_id, file_id) REFERENCES files ON DELETE CASCADE
);

-- What a checkpoint's commit changes in its base.
CREATE TABLE diffs (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    item_id      text COLLATE "C" NOT NULL,
    commit       text COLLATE "C" NOT NULL,
    base         text NOT NULL,
    partial      boolean NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, item_id, commit)
);

-- The three arrays run side by side: each line's text, and its number before and after.
CREATE TABLE diff_files (
    workspace_id text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    commit       text COLLATE "C" NOT NULL,
    n            integer NOT NULL,
    path         text NOT NULL,
    old_path     text NOT NULL,
    facts        jsonb NOT NULL,
    texts        text[] NOT NULL,
    olds         integer[] NOT NULL,
    news         integer[] NOT NULL,
    PRIMARY KEY (workspace_id, item_id, commit, n),
    FOREIGN KEY (workspace_id, item_id, commit) REFERENCES diffs ON DELETE CASCADE
);

-- The last two diffs of a task that a person opened.
CREATE TABLE diff_looks (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    item_id      text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    commit       text COLLATE "C" NOT NULL,
    earlier      text COLLATE "C" NOT NULL DEFAULT '',
    PRIMARY KEY (workspace_id, item_id, person_id)
);
