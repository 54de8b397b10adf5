-- Says which key this database's secrets are sealed under. The key itself is never stored.
CREATE TABLE secret_key (
    single      boolean PRIMARY KEY DEFAULT true CHECK (single),
    fingerprint bytea NOT NULL
);

CREATE TABLE hooks (
    id           text COLLATE "C" PRIMARY KEY, -- its URL names no workspace
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text NOT NULL,
    source       text NOT NULL,
    secret       bytea NOT NULL, -- sealed
    events       text[] NOT NULL,
    title        text NOT NULL,
    body         text NOT NULL,
    key          text NOT NULL,
    project      text COLLATE "C" NOT NULL,
    agent        text COLLATE "C",
    workflow     text COLLATE "C",
    creator      text COLLATE "C" NOT NULL,
    sponsor      text COLLATE "C", -- the admin in whose name it starts work
    -- What it has used of its allowance, in the hour that ends at renews_at.
    renews_at    timestamptz NOT NULL DEFAULT 'epoch',
    filed        integer NOT NULL DEFAULT 0,
    taken        integer NOT NULL DEFAULT 0,
    flooded      boolean NOT NULL DEFAULT false,
    FOREIGN KEY (workspace_id, agent) REFERENCES agents ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, workflow) REFERENCES workflows ON DELETE CASCADE
);
CREATE INDEX hooks_workspace ON hooks (workspace_id);

-- Roles change in several ways, and a sponsorship must not come back with a later promotion.
-- It also ends when the hook's maker leaves, who may still know its secret.
CREATE FUNCTION end_hook_sponsorships() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hooks SET sponsor = NULL, workflow = NULL WHERE workspace_id = OLD.workspace_id
        AND (sponsor = OLD.person_id OR creator = OLD.person_id AND TG_OP = 'DELETE');
    RETURN NULL;
END $$;
CREATE TRIGGER hook_sponsor_demoted AFTER UPDATE OF role ON members FOR EACH ROW
    WHEN (NEW.role NOT IN ('owner', 'admin')) EXECUTE FUNCTION end_hook_sponsorships();
CREATE TRIGGER hook_sponsor_gone AFTER DELETE ON members FOR EACH ROW EXECUTE FUNCTION end_hook_sponsorships();

-- Each hook's latest deliveries.
CREATE TABLE hook_deliveries (
    workspace_id text COLLATE "C" NOT NULL,
    hook_id      text COLLATE "C" NOT NULL REFERENCES hooks ON DELETE CASCADE,
    n            bigint GENERATED ALWAYS AS IDENTITY,
    id           text COLLATE "C" NOT NULL,
    at           timestamptz NOT NULL,
    event        text NOT NULL,
    outcome      text NOT NULL,
    detail       text NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    size         integer NOT NULL,
    replay       boolean NOT NULL,
    receipts     bytea[], -- hashes by which a duplicate is known
    content_type text NOT NULL,
    payload      bytea NOT NULL, -- shorter than size if it was too large to keep
    expired      boolean NOT NULL DEFAULT false, -- its payload is gone
    PRIMARY KEY (hook_id, n)
);
CREATE INDEX hook_deliveries_age ON hook_deliveries (at) WHERE NOT expired;

-- The deliveries that have reached an item. They outlast the log, so that a late redelivery is still known.
CREATE TABLE hook_receipts (
    workspace_id text COLLATE "C" NOT NULL,
    hook_id      text COLLATE "C" NOT NULL REFERENCES hooks ON DELETE CASCADE,
    receipt      bytea NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    at           timestamptz NOT NULL,
    PRIMARY KEY (hook_id, receipt)
);
CREATE INDEX hook_receipts_age ON hook_receipts (hook_id, at);
