-- Whether the workspace has had a channel. Writers read it with the lock, so one that has not pays nothing.
ALTER TABLE heads ADD watched boolean NOT NULL DEFAULT false;

-- Where notifications go: a member's Slack user, email or browser, or one of the workspace's webhooks.
CREATE TABLE channels (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    kind         text NOT NULL CHECK (kind IN ('slack', 'email', 'push', 'webhook')),
    person_id    text COLLATE "C",
    token_id     text COLLATE "C" REFERENCES tokens ON DELETE CASCADE, -- a browser that is signed out gets no more
    address      text NOT NULL,  -- as it is shown
    sealed       bytea NOT NULL, -- its URL and keys, or the code that confirms it
    confirmed    boolean NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    active_until timestamptz NOT NULL DEFAULT 'epoch', -- its person is at the page
    resume_at    timestamptz NOT NULL DEFAULT 'epoch', -- its receiver asked for a rest
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE,
    CHECK ((person_id IS NULL) = (kind = 'webhook'))
);
CREATE INDEX channels_person ON channels (person_id);
CREATE INDEX channels_token ON channels (token_id);
CREATE UNIQUE INDEX channels_slack ON channels (workspace_id, address) WHERE kind = 'slack' AND confirmed;

CREATE TABLE quiet_hours (
    workspace_id text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    starts       text NOT NULL,
    ends         text NOT NULL,
    zone         text NOT NULL,
    PRIMARY KEY (workspace_id, person_id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE
);

-- One message to one channel, and the log of it. It outlives the channel, to say why that was dropped.
CREATE TABLE deliveries (
    workspace_id text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    channel_id   text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL, -- empty for a webhook
    kind         text NOT NULL,
    address      text NOT NULL,
    test         boolean NOT NULL,
    state        text NOT NULL,
    attempts     integer NOT NULL DEFAULT 0,
    detail       text NOT NULL DEFAULT '',
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
-- Rows join a delivery for as long as it waits.
CREATE UNIQUE INDEX deliveries_waiting ON deliveries (workspace_id, channel_id) WHERE state = 'waiting';
CREATE INDEX deliveries_log ON deliveries (workspace_id, person_id, created_at DESC);

CREATE TABLE delivery_items (
    workspace_id text COLLATE "C" NOT NULL,
    delivery_id  text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    reason       text NOT NULL,
    entered      bigint NOT NULL, -- the item's at the time
    PRIMARY KEY (workspace_id, delivery_id, item_id, reason, entered),
    FOREIGN KEY (workspace_id, delivery_id) REFERENCES deliveries ON DELETE CASCADE
);

CREATE TABLE slack_apps (
    workspace_id text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    sealed       bytea NOT NULL,
    set_by       text COLLATE "C" NOT NULL -- the person who entered its secrets
);

-- The Slack messages that are kept up to date, and whose buttons work.
CREATE TABLE slack_messages (
    workspace_id text COLLATE "C" NOT NULL,
    chat         text COLLATE "C" NOT NULL,
    ts           text COLLATE "C" NOT NULL,
    channel_id   text COLLATE "C" NOT NULL,
    items        text[] NOT NULL,
    more         integer NOT NULL, -- rows that it only counts
    drawn        bytea NOT NULL,   -- a hash of what it shows
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, chat, ts)
);
CREATE INDEX slack_messages_items ON slack_messages USING gin (items);

-- The server's VAPID key. A browser subscribes once for a whole site, so workspaces share it.
CREATE TABLE push_keys (
    one    boolean PRIMARY KEY DEFAULT true CHECK (one),
    public text NOT NULL,
    sealed bytea NOT NULL
);

-- When a workspace's digests are made, and how far they have come.
CREATE TABLE digests (
    workspace_id text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    times        text[] NOT NULL,
    zone         text NOT NULL,
    next_at      timestamptz,
    item_id      text COLLATE "C" NOT NULL DEFAULT '', -- the latest digest, which covers from_ to told_
    from_seq     bigint NOT NULL DEFAULT 0,
    from_at      timestamptz NOT NULL DEFAULT 'epoch',
    told_seq     bigint NOT NULL,
    told_at      timestamptz NOT NULL,
    told_that_day integer NOT NULL DEFAULT 0
);
