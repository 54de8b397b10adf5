CREATE TABLE projects (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    slug         text COLLATE "C" NOT NULL,
    rank         integer NOT NULL,
    repo         text NOT NULL,
    base         text NOT NULL,
    runtime      text NOT NULL,
    instructions text NOT NULL,
    model        text NOT NULL DEFAULT '',
    effort       text NOT NULL DEFAULT '',
    permit       text NOT NULL DEFAULT '',
    labels       text[] NOT NULL DEFAULT '{}',
    autonomous   boolean NOT NULL DEFAULT false,
    archived     boolean NOT NULL DEFAULT false,
    setup        text NOT NULL DEFAULT '',
    "check"      text NOT NULL DEFAULT '',
    preview      text NOT NULL DEFAULT '',
    copy         text[] NOT NULL DEFAULT '{}',
    land         text NOT NULL DEFAULT '',
    PRIMARY KEY (workspace_id, slug)
);

-- What lists and the queue walk: the projects, then the empty slug for items with none.
CREATE VIEW project_ranks AS
SELECT workspace_id, slug, rank, runtime, labels FROM projects
UNION ALL
SELECT id, '', 2147483647, '', '{}' FROM workspaces;

-- The row that a workspace's writers lock. Nothing references it, since a
-- foreign key's check would wait for that lock.
CREATE TABLE heads (
    workspace_id text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    seq          bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

-- The tables that the ledger writes have no foreign keys: each check would cost
-- as much as the write, and the head's lock keeps them consistent.

-- An item is its state and its three long texts. The other columns repeat what
-- queries select and sort by. Room is left in each page so that most changes
-- touch no index.
CREATE TABLE items (
    workspace_id text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    born         bigint NOT NULL,   -- the sequence that created it
    entered      bigint NOT NULL,   -- the sequence that put it in its lane
    due_at       timestamptz NOT NULL,
    queued_at    timestamptz NOT NULL,
    wake_at      timestamptz NOT NULL, -- when a task starts, or its session times out
    owned_at     timestamptz NOT NULL, -- since when an open ask has been with its owner
    priority     smallint NOT NULL, -- 0 is urgent
    queued       boolean NOT NULL,
    answered     boolean NOT NULL,
    errand       boolean NOT NULL DEFAULT false, -- it has a preview, or a pull request to watch
    lane         text COLLATE "C" NOT NULL,
    project      text COLLATE "C" NOT NULL,
    owner        text COLLATE "C" NOT NULL,
    host         text COLLATE "C" NOT NULL,    -- whose unshared workers may run it
    runtime      text COLLATE "C" NOT NULL,
    agent        text COLLATE "C" NOT NULL DEFAULT '',
    labels       text[] NOT NULL DEFAULT '{}',
    last_worker  text COLLATE "C" NOT NULL DEFAULT '', -- of a queued task: who ran it last
    open_key     text COLLATE "C" NOT NULL,
    ask_print    text COLLATE "C" NOT NULL,
    state        json NOT NULL,
    body         text,              -- a write sends NULL to leave a text as it is
    note         text,
    result       text,
    PRIMARY KEY (workspace_id, id)
) WITH (fillfactor = 70);
CREATE INDEX items_live ON items (workspace_id, lane, project, owner, priority, entered DESC) WHERE lane <> 'done';
CREATE INDEX items_done ON items (workspace_id, entered DESC) WHERE lane = 'done';
CREATE INDEX items_done_owned ON items (workspace_id, owner, entered DESC) WHERE lane = 'done';
CREATE INDEX items_done_filed ON items (workspace_id, project, owner, entered DESC) WHERE lane = 'done' AND project <> '';
CREATE INDEX items_due ON items (workspace_id, due_at) WHERE queued AND due_at > 'epoch';
CREATE INDEX items_wake ON items (wake_at) WHERE wake_at > 'epoch';
CREATE INDEX items_owned ON items (workspace_id, owned_at) WHERE owned_at > 'epoch';
CREATE INDEX items_errand ON items (workspace_id, born) WHERE errand;
CREATE INDEX items_key ON items (workspace_id, open_key) WHERE open_key <> '';
CREATE INDEX items_ask ON items (workspace_id, ask_print) WHERE ask_print <> '';

CREATE TABLE lane_counts (
    workspace_id text COLLATE "C" NOT NULL,
    lane         text COLLATE "C" NOT NULL,
    project      text COLLATE "C" NOT NULL,
    owner        text COLLATE "C" NOT NULL,
    items        bigint NOT NULL,
    PRIMARY KEY (workspace_id, lane, project, owner)
) WITH (fillfactor = 20);

CREATE TABLE events (
    workspace_id text COLLATE "C" NOT NULL,
    seq          bigint NOT NULL,
    at           timestamptz NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    type         text NOT NULL,
    actor_kind   text NOT NULL,
    actor_id     text COLLATE "C" NOT NULL,
    actor_name   text NOT NULL,
    answer_id    text COLLATE "C" NOT NULL,
    size         integer NOT NULL, -- bytes of text, the answer's included
    change       json NOT NULL,    -- the new value of each field that changed
    was          json NOT NULL,    -- their old values, if a person can undo it
    text         text NOT NULL,
    PRIMARY KEY (workspace_id, seq)
);
CREATE INDEX events_item ON events (workspace_id, item_id, seq);

CREATE TABLE answers (
    workspace_id text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    seq          bigint NOT NULL,
    at           timestamptz NOT NULL,
    due_at       timestamptz NOT NULL,
    option       integer NOT NULL,
    by_name      text NOT NULL,
    receipt      text NOT NULL,
    text         text NOT NULL,
    title        text NOT NULL, -- of the ask, as it was answered
    question     text NOT NULL, -- the start of its body
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX answers_item ON answers (workspace_id, item_id, seq);

-- The reply to each write that came with an Idempotency-Key.
CREATE TABLE replies (
    workspace_id text COLLATE "C" NOT NULL,
    key          bytea NOT NULL, -- a hash of the credential and its key
    request      bytea NOT NULL, -- a hash of what was asked
    reply        bytea NOT NULL,
    at           timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, key)
);
CREATE INDEX replies_at ON replies USING brin (at);

-- A workspace with no row here has the usual settings.
CREATE TABLE settings (
    workspace_id     text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    escalate_minutes integer NOT NULL,
    advice_off       text[] NOT NULL,
    guide            text NOT NULL
);

-- Each person's own notes on items, outside the ledger.
CREATE TABLE marks (
    workspace_id  text COLLATE "C" NOT NULL,
    person_id     text COLLATE "C" NOT NULL,
    item_id       text COLLATE "C" NOT NULL,
    mentioned     boolean NOT NULL,
    snoozed_until timestamptz NOT NULL,
    snoozed_entry bigint NOT NULL, -- the item's entered at the time
    PRIMARY KEY (workspace_id, person_id, item_id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE
);

-- Command prefixes that agents may run unasked. The id is that of the answer which granted one.
CREATE TABLE standings (
    workspace_id text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    project      text COLLATE "C" NOT NULL,
    prefix       text NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, person_id) REFERENCES members ON DELETE CASCADE
);

-- Those who have left, until their open items have gone to the team. The
-- trigger catches every way of leaving, in the same transaction.
CREATE TABLE departures (
    workspace_id text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, person_id)
);
CREATE FUNCTION note_departure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO departures SELECT workspace_id, OLD.person_id FROM heads WHERE workspace_id = OLD.workspace_id
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;
CREATE TRIGGER members_depart AFTER DELETE ON members FOR EACH ROW EXECUTE FUNCTION note_departure();

-- The words of each thread, filled from the ledger after commit, and how far that has come.
CREATE TABLE search_words (
    workspace_id text COLLATE "C" NOT NULL,
    item_id      text COLLATE "C" NOT NULL,
    seq          bigint NOT NULL, -- of the last event with words
    words        tsvector NOT NULL,
    tags         tsvector NOT NULL, -- its lane, project, owner and era, so that the index can narrow a search
    PRIMARY KEY (workspace_id, item_id)
);
CREATE INDEX search_words_words ON search_words USING gin (words, tags) WITH (gin_pending_list_limit = 512);
CREATE INDEX search_words_seq ON search_words (workspace_id, seq);

CREATE TABLE search_heads (
    workspace_id text COLLATE "C" PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    seq          bigint NOT NULL
);

CREATE TABLE agents (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text COLLATE "C" NOT NULL,
    instructions text NOT NULL,
    runtime      text NOT NULL,
    model        text NOT NULL,
    effort       text NOT NULL,
    labels       text[] NOT NULL,
    timeout      integer NOT NULL, -- seconds
    creator      text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

-- A host's work may run on a machine of their own: they have an unshared worker, or there is no shared one to rely on.
CREATE VIEW hosts AS
SELECT m.workspace_id, m.person_id, (
    EXISTS (SELECT FROM tokens t WHERE t.person_id = m.person_id AND t.workspace_id = m.workspace_id AND t.kind = 'worker' AND NOT t.shared)
    OR NOT EXISTS (SELECT FROM tokens t WHERE t.workspace_id = m.workspace_id AND t.shared)
)::boolean AS host
FROM members m;
