-- name: ChannelList :many
SELECT id, kind, coalesce(person_id, '')::text AS person_id, coalesce(token_id, '')::text AS token_id, address, confirmed, created_at
FROM channels WHERE workspace_id = @workspace_id ORDER BY created_at, id;

-- A channel, with all that sending to it needs.
-- name: ChannelGet :one
SELECT c.id, c.workspace_id, c.kind, coalesce(c.person_id, '')::text AS person_id, c.address, c.sealed, c.confirmed,
    c.created_at, c.active_until, c.resume_at, w.slug, w.name AS workspace_name, w.archived,
    coalesce(m.role, '')::text AS role, coalesce(p.name, '')::text AS name, coalesce(p.email, '')::text AS email,
    coalesce(p.verified, false)::boolean AS verified, clock_timestamp()::timestamptz AS now,
    EXISTS (SELECT FROM slack_apps a WHERE a.workspace_id = c.workspace_id AND a.set_by = c.person_id) AS keeps_app
FROM channels c
JOIN workspaces w ON w.id = c.workspace_id
LEFT JOIN members m ON m.workspace_id = c.workspace_id AND m.person_id = c.person_id
LEFT JOIN people p ON p.id = c.person_id
WHERE c.workspace_id = @workspace_id AND c.id = @id;

-- name: ChannelStore :exec
WITH watch AS (UPDATE heads SET watched = true WHERE heads.workspace_id = @workspace_id)
INSERT INTO channels (workspace_id, id, kind, person_id, token_id, address, sealed, confirmed)
VALUES (@workspace_id, @id, @kind, nullif(@person_id::text, ''), nullif(@token_id::text, ''), @address, @sealed, @confirmed);

-- name: ChannelReseal :exec
UPDATE channels SET sealed = @sealed WHERE workspace_id = @workspace_id AND id = @id;

-- name: ChannelConfirm :exec
UPDATE channels SET confirmed = true WHERE workspace_id = @workspace_id AND id = @id;

-- name: ChannelRest :exec
UPDATE channels SET resume_at = greatest(resume_at, clock_timestamp() + make_interval(secs => @seconds::float8))
WHERE workspace_id = @workspace_id AND id = @id;

-- name: ChannelAttend :exec
UPDATE channels SET active_until = now() + make_interval(secs => @seconds::float8) WHERE person_id = @person_id::text;

-- name: ChannelDelete :exec
DELETE FROM channels WHERE workspace_id = @workspace_id AND id = @id;

-- name: QuietGet :one
SELECT starts, ends, zone FROM quiet_hours WHERE workspace_id = @workspace_id AND person_id = @person_id;

-- name: QuietStore :exec
INSERT INTO quiet_hours (workspace_id, person_id, starts, ends, zone) VALUES (@workspace_id, @person_id, @starts, @ends, @zone)
ON CONFLICT (workspace_id, person_id) DO UPDATE SET starts = excluded.starts, ends = excluded.ends, zone = excluded.zone;

-- name: PushKeyGet :one
SELECT public, sealed FROM push_keys;

-- name: PushKeyAdd :one
INSERT INTO push_keys (public, sealed) VALUES (@public, @sealed) ON CONFLICT (one) DO UPDATE SET one = true RETURNING public, sealed;
