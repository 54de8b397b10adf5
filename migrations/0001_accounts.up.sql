-- Ids, slugs and other names that indexes sort are COLLATE "C": compared by their bytes.

-- An email is verified if the operator or the identity provider vouches for it.
-- Any other is only a claim: it finds nobody and reserves nothing.
CREATE TABLE people (
    id         text COLLATE "C" PRIMARY KEY,
    email      text NOT NULL,
    verified   boolean NOT NULL,
    name       text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX people_email ON people (lower(email)) WHERE verified;

CREATE TABLE identities (
    issuer     text COLLATE "C" NOT NULL,
    subject    text COLLATE "C" NOT NULL,
    person_id  text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (issuer, subject),
    UNIQUE (person_id, issuer)
);

CREATE TABLE workspaces (
    id         text COLLATE "C" PRIMARY KEY,
    slug       text COLLATE "C" NOT NULL UNIQUE,
    name       text NOT NULL,
    archived   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE members (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person_id    text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    role         text NOT NULL CHECK (role IN ('owner', 'admin', 'member', 'viewer')),
    by_group     boolean NOT NULL DEFAULT false, -- it follows the identity provider's groups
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
    used_at      timestamptz,
    expires_at   timestamptz,
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE,
    CHECK ((workspace_id IS NULL) = (kind IN ('browser', 'link')))
);
CREATE INDEX tokens_person ON tokens (person_id, workspace_id);
CREATE INDEX tokens_workspace ON tokens (workspace_id);

-- Like a token, an invitation dies with its maker's membership.
CREATE TABLE invitations (
    workspace_id text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    hash         bytea NOT NULL UNIQUE,
    person_id    text COLLATE "C" NOT NULL,
    email        text NOT NULL,
    role         text NOT NULL,
    expires_at   timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE
);

CREATE TABLE audit_entries (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    n            bigint GENERATED ALWAYS AS IDENTITY,
    at           timestamptz NOT NULL DEFAULT now(),
    person_id    text COLLATE "C" NOT NULL,
    by_name      text NOT NULL,
    action       text NOT NULL,
    detail       text NOT NULL,
    PRIMARY KEY (workspace_id, n)
);
