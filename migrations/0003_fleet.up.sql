-- Sessions that were claimed. A queued one is only part of its task's state.
CREATE TABLE sessions (
    workspace_id text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    epoch        integer NOT NULL,
    started_at   timestamptz NOT NULL,
    renewed_at   timestamptz NOT NULL,
    ended_at     timestamptz,
    state        text NOT NULL,
    worker_id    text COLLATE "C" NOT NULL,
    worker_name  text NOT NULL,
    runtime      text NOT NULL,
    token_hash   bytea NOT NULL,
    cause        text NOT NULL,
    PRIMARY KEY (workspace_id, item_id, epoch)
) WITH (fillfactor = 80);
CREATE INDEX sessions_running ON sessions (token_hash) WHERE state = 'running';

CREATE TABLE log_lines (
    workspace_id text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    epoch        integer NOT NULL,
    n            integer NOT NULL,
    line         text NOT NULL,
    PRIMARY KEY (workspace_id, item_id, epoch, n)
);

CREATE TABLE workers (
    id           text COLLATE "C" PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
    workspace_id text COLLATE "C" NOT NULL,
    runtimes     text[] NOT NULL,
    seen_at      timestamptz NOT NULL
);
CREATE INDEX workers_workspace ON workers (workspace_id);
