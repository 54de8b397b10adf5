-- Ids, slugs and other names that indexes sort are COLLATE "C": compared by their bytes.

CREATE TABLE people (
    id         text COLLATE "C" PRIMARY KEY,
    email      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX people_email ON people (lower(email));

CREATE TABLE workspaces (
    id         text COLLATE "C" PRIMARY KEY,
    slug       text COLLATE "C" NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE members (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person_id    text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    role         text NOT NULL CHECK (role IN ('owner', 'admin', 'member', 'viewer')),
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, person_id)
);
CREATE INDEX members_person ON members (person_id);

-- Every credential but a session's. Browser sessions and sign-in links belong
-- to a person; the rest belong to a membership and die with it.
CREATE TABLE tokens (
    id           text COLLATE "C" PRIMARY KEY,
    hash         bytea NOT NULL UNIQUE,
    kind         text NOT NULL CHECK (kind IN ('personal', 'agent', 'worker', 'browser', 'link')),
    person_id    text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    workspace_id text COLLATE "C",
    name         text NOT NULL,
    shared       boolean NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz,
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE,
    CHECK ((workspace_id IS NULL) = (kind IN ('browser', 'link')))
);
CREATE INDEX tokens_person ON tokens (person_id, workspace_id);
