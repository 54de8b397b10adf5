-- name: AgreedKeep :exec
INSERT INTO agreed_versions (workspace_id, kind, name, person_id, version, latest, edit, editor, used)
SELECT h.workspace_id, @kind, @name, h.person_id, @version, '', '', '', false
FROM hosts h WHERE h.workspace_id = @workspace_id AND h.host
ON CONFLICT DO NOTHING;

-- name: AgreedEdit :exec
WITH agreeing AS (
    DELETE FROM agreed_versions d
    WHERE d.workspace_id = @workspace_id AND d.kind = @kind AND d.name = @name AND (d.person_id = @person_id OR d.version = @latest)
)
UPDATE agreed_versions a SET latest = @latest, edit = @edit, editor = @editor
WHERE a.workspace_id = @workspace_id AND a.kind = @kind AND a.name = @name AND a.person_id <> @person_id AND a.version <> @latest;

-- name: AgreedUse :one
WITH marked AS (
    UPDATE agreed_versions m SET used = true
    WHERE m.workspace_id = @workspace_id AND m.kind = @kind AND m.name = @name AND m.person_id = @person_id AND NOT m.used
)
SELECT a.version FROM agreed_versions a
WHERE a.workspace_id = @workspace_id AND a.kind = @kind AND a.name = @name AND a.person_id = @person_id;

-- name: AgreedForget :exec
DELETE FROM agreed_versions WHERE workspace_id = @workspace_id AND kind = @kind AND name = @name AND person_id = @person_id;

-- name: AgreedForgetEdit :exec
DELETE FROM agreed_versions WHERE workspace_id = @workspace_id AND person_id = @person_id AND edit = @edit;

-- name: AgreedListUsed :many
SELECT kind, name, person_id, latest, edit, editor FROM agreed_versions WHERE workspace_id = @workspace_id AND used AND latest <> '';
