-- name: NoteGet :one
SELECT id, project, state, version, title, text, by_name AS by, at, proposer, task, changes, base
FROM notes WHERE workspace_id = @workspace_id AND id = @id;

-- Proposals come first. A workspace's notes are bounded, so their words need no index.
-- name: NoteList :many
SELECT id, project, state, version, title, left(text, @clip::integer)::text AS text, by_name AS by, at, proposer, task, changes, base
FROM notes
WHERE workspace_id = @workspace_id AND state = ANY(@states::text[]) AND (@project::text = '' OR project = @project::text)
    AND (@changes::text = '' OR changes = @changes::text) AND words LIKE ALL(@patterns::text[])
ORDER BY state DESC, lower(title), id
LIMIT @most::integer OFFSET @skip::integer;

-- name: NoteCounts :many
SELECT (CASE WHEN state = 'proposed' THEN source ELSE '' END)::text AS source, count(*)::integer AS notes
FROM notes WHERE workspace_id = @workspace_id AND state IN ('proposed', 'confirmed')
GROUP BY 1;

-- name: NoteStore :exec
WITH stored AS (
    INSERT INTO notes (workspace_id, id, project, state, version, title, text, by_name, at, proposer, task, changes, base, source, words)
    VALUES (@workspace_id, @id, @project, @state, @version, @title, @text, @by_name, @at, @proposer, @task, @changes, @base, @source, @words)
    ON CONFLICT (workspace_id, id) DO UPDATE SET
        project = excluded.project, state = excluded.state, version = excluded.version, title = excluded.title, text = excluded.text,
        by_name = excluded.by_name, at = excluded.at, words = excluded.words
)
INSERT INTO note_versions (workspace_id, note_id, version, action, title, text, by_name, at)
VALUES (@workspace_id, @id, @version, @action, @title, @text, @by_name, @at);

-- name: NoteDelete :exec
DELETE FROM notes WHERE workspace_id = @workspace_id AND id = @id;

-- name: VersionList :many
SELECT version, action, title, text, by_name AS by, at FROM note_versions
WHERE workspace_id = @workspace_id AND note_id = @note_id AND version <= @latest::bigint
ORDER BY version DESC LIMIT @most::integer;

-- name: VersionRewrite :many
WITH rewritten AS (
    UPDATE note_versions SET title = replace(title, @secret::text, @mark::text), text = replace(text, @secret::text, @mark::text)
    WHERE workspace_id = @workspace_id AND (strpos(title, @secret::text) > 0 OR strpos(text, @secret::text) > 0)
    RETURNING note_id
)
SELECT DISTINCT note_id FROM rewritten;
