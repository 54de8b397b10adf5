-- name: KitLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('kit ' || @workspace_id::text, 0));

-- With no name, all of a kind.
-- name: EquipmentList :many
SELECT e.name, e.about, e.changed_at,
    coalesce(array_agg(g.agent ORDER BY g.agent) FILTER (WHERE g.agent IS NOT NULL), '{}')::text[] AS agents,
    coalesce(array_agg(g.project ORDER BY g.project) FILTER (WHERE g.project IS NOT NULL), '{}')::text[] AS projects
FROM equipment e LEFT JOIN grants g ON (g.workspace_id, g.kind, g.name) = (e.workspace_id, e.kind, e.name)
WHERE e.workspace_id = @workspace_id AND e.kind = @kind AND (@name::text = '' OR e.name = @name)
GROUP BY e.workspace_id, e.kind, e.name ORDER BY e.name;

-- name: EquipmentNames :many
SELECT name FROM equipment WHERE workspace_id = @workspace_id AND kind = @kind;

-- name: EquipmentStore :exec
INSERT INTO equipment (workspace_id, kind, name, about, files, sealed) VALUES (@workspace_id, @kind, @name, @about, @files, @sealed)
ON CONFLICT (workspace_id, kind, name) DO UPDATE SET about = excluded.about, files = excluded.files, sealed = excluded.sealed, changed_at = now();

-- name: EquipmentDelete :exec
DELETE FROM equipment WHERE workspace_id = @workspace_id AND kind = @kind AND name = @name;

-- name: EquipmentGranted :many
SELECT e.kind, e.name, e.about FROM equipment e
WHERE e.workspace_id = @workspace_id AND (e.kind, e.name) IN (
    SELECT g.kind, g.name FROM grants g WHERE g.workspace_id = @workspace_id AND (g.agent = @agent::text OR g.project = @project::text))
ORDER BY e.name;

-- name: SkillFiles :one
SELECT files FROM equipment WHERE workspace_id = @workspace_id AND kind = 'skill' AND name = @name;

-- name: GrantClear :exec
DELETE FROM grants WHERE workspace_id = @workspace_id AND kind = @kind AND name = @name;

-- It gives the names that it found.
-- name: GrantToAgents :many
INSERT INTO grants (workspace_id, kind, name, agent)
SELECT a.workspace_id, @kind::text, @name::text, a.name FROM agents a WHERE a.workspace_id = @workspace_id AND a.name = ANY(@names::text[]) FOR KEY SHARE
RETURNING agent::text;

-- name: GrantToProjects :many
INSERT INTO grants (workspace_id, kind, name, project)
SELECT p.workspace_id, @kind::text, @name::text, p.slug FROM projects p WHERE p.workspace_id = @workspace_id AND p.slug = ANY(@names::text[]) FOR KEY SHARE
RETURNING project::text;

-- name: ConsentForget :exec
DELETE FROM consents WHERE workspace_id = @workspace_id AND project = @subject;

-- name: SecretLend :many
INSERT INTO lent_secrets (workspace_id, item_id, name, changed_at, sealed)
SELECT e.workspace_id, @item_id::text, e.name, e.changed_at, e.sealed FROM equipment e
WHERE e.workspace_id = @workspace_id AND e.kind = 'secret' AND e.name = ANY(@names::text[])
ON CONFLICT (workspace_id, item_id, name, changed_at) DO UPDATE SET sealed = excluded.sealed
RETURNING name, sealed;

-- name: SecretListLent :many
SELECT name, sealed FROM lent_secrets WHERE workspace_id = @workspace_id AND item_id = @item_id;

-- name: SecretForgetLent :exec
DELETE FROM lent_secrets l WHERE NOT EXISTS (
    SELECT FROM sessions s WHERE s.workspace_id = l.workspace_id AND s.item_id = l.item_id
        AND (s.ended_at IS NULL OR s.ended_at > now() - interval '7 days'));
