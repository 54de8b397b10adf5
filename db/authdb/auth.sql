-- name: PersonEnsure :one
INSERT INTO people (id, email) VALUES (@id, @email)
ON CONFLICT (lower(email)) DO UPDATE SET email = people.email
RETURNING id;

-- name: PersonByEmail :one
SELECT id FROM people WHERE lower(email) = lower(@email);

-- name: WorkspaceEnsure :one
WITH workspace AS (
    INSERT INTO workspaces (id, slug) VALUES (@id, @slug)
    ON CONFLICT (slug) DO UPDATE SET slug = workspaces.slug
    RETURNING id
), head AS (
    INSERT INTO heads (workspace_id) SELECT id FROM workspace ON CONFLICT DO NOTHING
)
SELECT id FROM workspace;

-- name: MemberEnsure :one
INSERT INTO members (workspace_id, person_id, role) VALUES (@workspace_id, @person_id, @role)
ON CONFLICT (workspace_id, person_id) DO UPDATE SET role = members.role
RETURNING role;

-- name: MemberExists :one
SELECT EXISTS (SELECT FROM members WHERE workspace_id = @workspace_id AND person_id = @person_id);

-- name: MemberLockAll :exec
LOCK TABLE members IN SHARE ROW EXCLUSIVE MODE;

-- name: MemberFirstOwner :one
SELECT m.person_id, p.email, m.workspace_id, w.slug,
    EXISTS (SELECT FROM tokens t WHERE t.person_id = m.person_id AND t.kind = 'browser' AND t.expires_at > now()) AS signed_in
FROM members m
JOIN people p ON p.id = m.person_id
JOIN workspaces w ON w.id = m.workspace_id
WHERE m.role = 'owner'
ORDER BY m.created_at
LIMIT 1;

-- name: TokenInsert :exec
INSERT INTO tokens (id, hash, kind, person_id, workspace_id, name, shared, expires_at)
VALUES (@id, @hash, @kind, @person_id, nullif(@workspace_id::text, ''), @name, @shared,
    now() + nullif(@seconds::bigint, 0) * interval '1 second');

-- name: TokenMaker :one
SELECT person_id FROM tokens WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenRotate :exec
UPDATE tokens SET hash = @hash WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenDelete :exec
DELETE FROM tokens WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenSpend :one
DELETE FROM tokens WHERE hash = @hash AND kind = @kind AND expires_at > now() RETURNING person_id;

-- name: TokenDeleteExpired :exec
DELETE FROM tokens WHERE expires_at < now();

-- name: TokenHosts :many
SELECT DISTINCT person_id FROM tokens
WHERE workspace_id = @workspace_id::text AND person_id = ANY(@people::text[]) AND kind = 'worker' AND NOT shared;

-- A browser's credential gives a row for each of its person's workspaces. A
-- session's stands on its worker's token, and ends with it.
-- name: CredentialResolve :many
WITH credentials AS (
    SELECT hash, id, kind, name, shared, person_id, workspace_id
    FROM tokens
    WHERE hash = ANY(@hashes::bytea[]) AND kind <> 'link' AND (expires_at IS NULL OR expires_at > now())
    UNION ALL
    SELECT s.token_hash, s.item_id || '-' || s.epoch, 'session', s.runtime, false, t.person_id, s.workspace_id
    FROM sessions s JOIN tokens t ON t.id = s.worker_id
    WHERE s.token_hash = ANY(@hashes::bytea[]) AND s.state = 'running' AND (t.expires_at IS NULL OR t.expires_at > now())
)
SELECT c.hash, c.id, c.kind, c.name, c.shared, c.person_id, p.email, m.workspace_id, w.slug, m.role
FROM credentials c
JOIN members m ON m.person_id = c.person_id AND m.workspace_id = coalesce(c.workspace_id, m.workspace_id)
JOIN people p ON p.id = c.person_id
JOIN workspaces w ON w.id = m.workspace_id
ORDER BY m.created_at, m.workspace_id;
