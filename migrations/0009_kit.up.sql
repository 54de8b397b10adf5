-- Skills, connectors and secrets.
CREATE TABLE equipment (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind         text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    about        json NOT NULL, -- what a list shows
    files        json,          -- a skill's
    sealed       bytea,         -- a secret's value
    changed_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, kind, name)
);

CREATE TABLE grants (
    workspace_id text COLLATE "C" NOT NULL,
    kind         text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    agent        text COLLATE "C",
    project      text COLLATE "C",
    FOREIGN KEY (workspace_id, kind, name) REFERENCES equipment ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, agent) REFERENCES agents ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, project) REFERENCES projects ON DELETE CASCADE,
    CHECK ((agent IS NULL) <> (project IS NULL))
);
CREATE CONSTRAINT TRIGGER grant_removed AFTER DELETE ON grants
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION advance_fleet();
CREATE INDEX grants_equipment ON grants (workspace_id, kind, name);

-- The values that a task's recent sessions were given, so that they are masked even once they are replaced.
CREATE TABLE lent_secrets (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    item_id      text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    changed_at   timestamptz NOT NULL, -- tells the versions of a secret apart
    sealed       bytea NOT NULL,
    PRIMARY KEY (workspace_id, item_id, name, changed_at)
);
