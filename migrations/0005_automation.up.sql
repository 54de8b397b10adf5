-- Who made the last agent of each name that has been removed.
CREATE TABLE removed_agents (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text COLLATE "C" NOT NULL,
    creator      text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

CREATE TABLE workflows (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text COLLATE "C" NOT NULL,
    source       text NOT NULL,
    creator      text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

-- The latest runs of each workflow. A run itself is an item, and outlives its entry here.
CREATE TABLE workflow_runs (
    workspace_id text COLLATE "C" NOT NULL,
    workflow     text COLLATE "C" NOT NULL,
    n            bigint GENERATED ALWAYS AS IDENTITY,
    item_id      text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, workflow, n),
    FOREIGN KEY (workspace_id, workflow) REFERENCES workflows ON DELETE CASCADE
);

CREATE TABLE schedules (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text COLLATE "C" NOT NULL,
    timing       text NOT NULL,
    zone         text NOT NULL,
    agent        text COLLATE "C",
    workflow     text COLLATE "C",
    project      text COLLATE "C" NOT NULL,
    input        text NOT NULL,
    paused       boolean NOT NULL,
    creator      text COLLATE "C" NOT NULL,
    sponsor      text COLLATE "C" NOT NULL,
    next_at      timestamptz NOT NULL,
    turn         text COLLATE "C" NOT NULL, -- names the one job that may fire it
    last_item    text COLLATE "C" NOT NULL,
    log          jsonb NOT NULL,            -- its latest runs and skips, newest first
    PRIMARY KEY (workspace_id, name),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, workflow) REFERENCES workflows ON DELETE CASCADE,
    CHECK ((agent IS NULL) <> (workflow IS NULL))
);

-- The version of an agent or a workflow that a person's machine keeps to, since a teammate changed it.
CREATE TABLE agreed_versions (
    workspace_id text COLLATE "C" NOT NULL,
    kind         text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    version      text NOT NULL,
    latest       text NOT NULL,
    edit         text COLLATE "C" NOT NULL, -- an id for the latest, which a yes names
    editor       text NOT NULL,
    used         boolean NOT NULL,          -- work has met it, so the person is asked
    PRIMARY KEY (workspace_id, kind, name, person_id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE
);
