-- A note as it now stands. Its words are those that search finds it by, each after a space.
CREATE TABLE notes (
    workspace_id text COLLATE "C" NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    project      text COLLATE "C" NOT NULL, -- empty for the whole workspace
    state        text COLLATE "C" NOT NULL,
    version      integer NOT NULL,
    title        text NOT NULL,
    text         text NOT NULL,
    by_name      text NOT NULL,
    at           timestamptz NOT NULL,
    proposer     text NOT NULL,             -- the name of the agent that it came from
    task         text COLLATE "C" NOT NULL, -- that agent's task
    changes      text COLLATE "C" NOT NULL, -- the note that it proposes to replace
    base         integer NOT NULL,          -- that note's version at the time
    source       text COLLATE "C" NOT NULL, -- the task or token whose allowance it uses
    words        text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX notes_latest ON notes (workspace_id, state, project, at DESC);

-- Every version of a note, the present one included.
CREATE TABLE note_versions (
    workspace_id text COLLATE "C" NOT NULL,
    note_id      text COLLATE "C" NOT NULL,
    version      integer NOT NULL,
    action       text NOT NULL,
    title        text NOT NULL,
    text         text NOT NULL,
    by_name      text NOT NULL,
    at           timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, note_id, version),
    FOREIGN KEY (workspace_id, note_id) REFERENCES notes ON DELETE CASCADE
);

-- The answers that are decisions. Who chose what, when, and whether it still
-- stands are read from the answer. The row is kept as the person saw it, since
-- an agent may reword it afterwards.
CREATE TABLE decisions (
    workspace_id text COLLATE "C" NOT NULL,
    seq          bigint NOT NULL,
    answer_id    text COLLATE "C" NOT NULL,
    project      text COLLATE "C" NOT NULL,
    title        text NOT NULL,
    summary      text NOT NULL,
    words        text COLLATE "C" NOT NULL,
    PRIMARY KEY (workspace_id, answer_id)
);
-- Its condition always holds. Only the list of all projects states it, so no plan walks this index in search of one project.
CREATE INDEX decisions_latest ON decisions (workspace_id, seq) WHERE seq > 0;
CREATE INDEX decisions_project ON decisions (workspace_id, project, seq);

-- Each word is marked with its workspace, so that a search walks only its own part of the index.
CREATE FUNCTION decision_lexemes(workspace_id text, words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT array_to_tsvector(string_to_array(ltrim(replace(words, ' ', ' ' || left(workspace_id, 5))), ' '))
$$;
CREATE INDEX decisions_words ON decisions USING gin (decision_lexemes(workspace_id, words)) WITH (gin_pending_list_limit = 512);

-- The answers that are no longer held, and were not taken back.
CREATE VIEW standing_answers AS
SELECT workspace_id, id, item_id, at, option, by_name, text FROM answers WHERE receipt <> 'withdrawn' AND due_at <= now();
