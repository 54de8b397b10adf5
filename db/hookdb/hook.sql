-- A delivery knows only the hook's id, which gives its workspace.
-- name: HookGet :one
SELECT sqlc.embed(h), w.archived, EXISTS (
    SELECT FROM members m WHERE m.workspace_id = h.workspace_id AND m.person_id = h.sponsor AND m.role IN ('owner', 'admin')
) AS sponsored
FROM hooks h JOIN workspaces w ON w.id = h.workspace_id WHERE h.id = @id;

-- name: HookList :many
SELECT sqlc.embed(h), w.archived, EXISTS (
    SELECT FROM members m WHERE m.workspace_id = h.workspace_id AND m.person_id = h.sponsor AND m.role IN ('owner', 'admin')
) AS sponsored
FROM hooks h JOIN workspaces w ON w.id = h.workspace_id WHERE h.workspace_id = @workspace_id ORDER BY lower(h.name), h.id;

-- name: HookCount :one
SELECT count(*) FROM hooks WHERE workspace_id = @workspace_id;

-- name: HookStore :exec
INSERT INTO hooks (id, workspace_id, name, source, secret, events, title, body, key, project, agent, workflow, creator, sponsor)
VALUES (@id, @workspace_id, @name, @source, @secret, coalesce(@events::text[], '{}'), @title, @body, @key, @project,
    nullif(@agent::text, ''), nullif(@workflow::text, ''), @creator, nullif(@sponsor::text, ''))
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, secret = excluded.secret, events = excluded.events, title = excluded.title, body = excluded.body,
    key = excluded.key, project = excluded.project, agent = excluded.agent, workflow = excluded.workflow, sponsor = excluded.sponsor
WHERE hooks.workspace_id = excluded.workspace_id;

-- name: HookSpend :exec
UPDATE hooks SET renews_at = @renews_at, filed = @filed, taken = @taken, flooded = @flooded WHERE workspace_id = @workspace_id AND id = @id;

-- name: HookDelete :exec
DELETE FROM hooks WHERE workspace_id = @workspace_id AND id = @id;
