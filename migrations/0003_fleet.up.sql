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
    project      text COLLATE "C" NOT NULL, -- its task's, at the claim
    token_hash   bytea NOT NULL,
    cause        text NOT NULL,
    tokens       bigint,           -- NULL is unknown
    cost         double precision, -- NULL is unknown
    worked       interval NOT NULL DEFAULT '0', -- up to metered_at, less any time that its worker was away
    metered_at   timestamptz,
    capped       boolean NOT NULL DEFAULT false, -- a cap stopped the task here, so later sessions count afresh
    reported     boolean NOT NULL DEFAULT false, -- it was stopped, and its worker has since said its last
    log_room     integer NOT NULL DEFAULT 33554432, -- bytes that its log may still take, each line counting 64 more
    log_expired  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (workspace_id, item_id, epoch)
) WITH (fillfactor = 80);
CREATE INDEX sessions_running ON sessions (token_hash) WHERE state = 'running';
-- The condition always holds. It keeps the index from plans, made while the table is small, that want one task's sessions.
CREATE INDEX sessions_started ON sessions (workspace_id, started_at) WHERE started_at > 'epoch';
CREATE INDEX sessions_logged ON sessions (ended_at) WHERE ended_at IS NOT NULL AND NOT log_expired;

-- The time since the last heartbeat is bounded, since a finish may come days late.
CREATE VIEW session_usage AS
SELECT workspace_id, item_id, epoch, project, started_at, tokens, cost,
    date_part('epoch', worked + least(renewed_at - coalesce(metered_at, started_at), interval '2 minutes')) / 60 AS minutes
FROM sessions;

-- The queue, as lines of tasks that ask the same of a worker. A claim passes over
-- a line that it can't serve in one step, however long that line is. Each agent
-- has lines of its own, since its connectors may need a worker's consent.
CREATE INDEX items_waiting ON items (workspace_id, project, host, runtime, labels, last_worker, agent, priority, answered DESC, born) WHERE queued;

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
    seen_at      timestamptz NOT NULL,
    online_until timestamptz NOT NULL DEFAULT 'epoch',
    reported_at  timestamptz NOT NULL DEFAULT 'epoch',
    status       json NOT NULL DEFAULT '{}',
    mode         text NOT NULL DEFAULT 'active'
);
CREATE INDEX workers_workspace ON workers (workspace_id);

-- The commands to which a worker's owner has agreed, for each project and connector.
CREATE TABLE consents (
    workspace_id text COLLATE "C" NOT NULL,
    worker_id    text COLLATE "C" NOT NULL REFERENCES workers ON DELETE CASCADE,
    project      text COLLATE "C" NOT NULL,
    digest       text NOT NULL, -- empty once it is taken back
    PRIMARY KEY (worker_id, project)
);
CREATE INDEX consents_workspace ON consents (workspace_id);

-- A workspace with no row here has the defaults.
CREATE TABLE fleets (
    workspace_id text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    version      bigint NOT NULL DEFAULT 0, -- rises with each change to its workers, holds, caps, kit or projects
    swept        bigint NOT NULL DEFAULT 0, -- the version that its notices have been brought into line with
    caps         json,
    counted_from timestamptz NOT NULL DEFAULT 'epoch', -- midnight, or when a person let a capped day go on
    sessions     bigint NOT NULL DEFAULT 0             -- claimed since then
) WITH (fillfactor = 20);

-- Some changes reach a fleet from elsewhere, or by cascade. They raise its version as they commit, so take its lock last.
CREATE FUNCTION advance_fleet() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE fleets SET version = version + 1 WHERE workspace_id = OLD.workspace_id;
    RETURN NULL;
END
$$;
CREATE CONSTRAINT TRIGGER worker_removed AFTER DELETE ON workers
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION advance_fleet();
CREATE CONSTRAINT TRIGGER worker_changed AFTER UPDATE OF name, shared, person_id ON tokens
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION advance_fleet();

-- Pauses, rests, tripped breakers, failed set-ups and reached daily caps.
CREATE TABLE holds (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind         text COLLATE "C" NOT NULL,
    subject      text COLLATE "C" NOT NULL,
    since        timestamptz NOT NULL DEFAULT clock_timestamp(),
    until        timestamptz,
    detail       text NOT NULL,
    PRIMARY KEY (workspace_id, kind, subject)
);
CREATE CONSTRAINT TRIGGER hold_redacted AFTER UPDATE OF detail ON holds
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION advance_fleet();

-- Each thing that is wrong with the fleet, and its inbox row once it has one.
CREATE TABLE notices (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    key          text COLLATE "C" NOT NULL,
    since        timestamptz NOT NULL DEFAULT now(),
    item_id      text COLLATE "C" NOT NULL DEFAULT '',
    PRIMARY KEY (workspace_id, key)
);

-- A checkpoint has no task until all of its bytes have arrived.
CREATE TABLE checkpoints (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C",
    kept_for     text COLLATE "C", -- in place of item_id: the task in which a teammate's commits replaced it
    epoch        integer NOT NULL,
    base         text NOT NULL,
    commit       text NOT NULL,
    size         bigint NOT NULL DEFAULT 0,
    at           timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, item_id),
    UNIQUE (workspace_id, kept_for)
);
CREATE INDEX checkpoints_unfinished ON checkpoints (at) WHERE item_id IS NULL AND kept_for IS NULL;
CREATE INDEX checkpoints_age ON checkpoints (at) WHERE item_id IS NOT NULL;

CREATE TABLE checkpoint_chunks (
    workspace_id  text COLLATE "C" NOT NULL,
    checkpoint_id text COLLATE "C" NOT NULL,
    n             integer NOT NULL,
    data          bytea NOT NULL,
    PRIMARY KEY (workspace_id, checkpoint_id, n),
    FOREIGN KEY (workspace_id, checkpoint_id) REFERENCES checkpoints ON DELETE CASCADE
);
-- The bytes come compressed.
ALTER TABLE checkpoint_chunks ALTER data SET STORAGE EXTERNAL;

-- The tasks that have had a checkpoint expire.
CREATE TABLE expired_work (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    item_id      text COLLATE "C" NOT NULL,
    at           timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, item_id)
);

-- Whether an item has been done and unchanged for so many days, and nothing that
-- is still going has it as a child or a step, or waits for it.
CREATE FUNCTION at_rest(workspace text, item text, days integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT i.lane = 'done' AND NOT i.errand AND (i.state->>'updated_at')::timestamptz < now() - make_interval(days => days)
        AND NOT EXISTS (
            SELECT FROM items o WHERE o.workspace_id = workspace AND o.lane || '' <> 'done' -- by its key, not through the lanes
                AND o.id = ANY(ARRAY(SELECT json_array_elements_text(i.state->'waiters')) || ARRAY[i.state->>'parent', i.state->'flow'->>'run']))
    FROM items i WHERE i.workspace_id = workspace AND i.id = item
$$;
