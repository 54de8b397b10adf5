-- The latest word of each agent session that a person runs in their own terminal.
-- An ended one stays for a while, so that a late report can't bring it back.
CREATE TABLE terminals (
    workspace_id text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    token_id     text COLLATE "C" NOT NULL REFERENCES tokens ON DELETE CASCADE,
    runtime      text NOT NULL,
    folder       text NOT NULL,
    state        text NOT NULL CHECK (state IN ('working', 'waiting', 'finished')),
    ended        boolean NOT NULL,
    reported_at  timestamptz NOT NULL, -- by the reporter's clock, so only for ordering its reports
    changed_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, person_id, id)
);
CREATE INDEX terminals_token ON terminals (token_id);
