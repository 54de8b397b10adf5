-- name: TokenInsert :exec
INSERT INTO tokens (id, hash, kind, person_id, workspace_id, name, shared, expires_at)
VALUES (@id, @hash, @kind, @person_id, nullif(@workspace_id::text, ''), @name, @shared,
    now() + nullif(@seconds::bigint, 0) * interval '1 second');

-- name: TokenCount :one
SELECT count(*) FROM tokens
WHERE workspace_id = @workspace_id::text AND person_id = @person_id AND (expires_at IS NULL OR expires_at > now());

-- It keeps those that were made or used last.
-- name: TokenTrim :exec
DELETE FROM tokens WHERE id IN (
    SELECT t.id FROM tokens t WHERE t.person_id = @person_id AND t.kind = @kind
    ORDER BY greatest(t.used_at, t.created_at) DESC OFFSET @keep::integer);

-- name: TokenGet :one
SELECT person_id, kind, name FROM tokens WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenRotate :exec
UPDATE tokens SET hash = @hash WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenDelete :exec
DELETE FROM tokens WHERE workspace_id = @workspace_id::text AND id = @id;

-- name: TokenSpend :one
DELETE FROM tokens WHERE hash = @hash AND kind = @kind AND expires_at > now() RETURNING person_id;

-- name: TokenList :many
SELECT t.id, t.kind, t.name, t.shared, t.created_at, t.used_at, t.expires_at, t.person_id, p.name AS person_name, p.email, p.verified
FROM tokens t JOIN people p ON p.id = t.person_id
WHERE t.workspace_id = @workspace_id::text AND @person_id::text IN ('', t.person_id) AND (t.expires_at IS NULL OR t.expires_at > now())
ORDER BY t.created_at DESC, t.id;

-- It waits for no row, so that replicas can't deadlock.
-- name: TokenNoteUse :exec
UPDATE tokens SET used_at = now()
WHERE id IN (SELECT id FROM tokens WHERE hash = ANY(@hashes::bytea[]) FOR NO KEY UPDATE SKIP LOCKED);

-- name: BrowserList :many
SELECT id, name, created_at, used_at FROM tokens
WHERE person_id = @person_id AND kind = 'browser' AND expires_at > now()
ORDER BY created_at DESC;

-- name: BrowserDelete :exec
DELETE FROM tokens WHERE person_id = @person_id AND kind = 'browser' AND id = @id;

-- name: BrowserDeleteOthers :exec
DELETE FROM tokens WHERE person_id = @person_id AND kind IN ('browser', 'link') AND id <> @id;

-- name: TokenDeleteExpired :exec
WITH unused AS (DELETE FROM invitations WHERE expires_at < now())
DELETE FROM tokens WHERE expires_at < now();

-- name: TokenUnshare :exec
UPDATE tokens SET shared = false WHERE workspace_id = @workspace_id::text AND person_id = @person_id AND shared;

-- name: LinkHolder :one
SELECT p.email, p.verified FROM tokens t JOIN people p ON p.id = t.person_id
WHERE t.hash = @hash AND t.kind = 'link' AND t.expires_at > now();

-- A browser's credential gives a row for each of its person's workspaces. A
-- session's stands on its worker's token, and ends with it.
-- name: CredentialResolve :many
WITH credentials AS (
    SELECT hash, id, kind, name, shared, person_id, workspace_id,
        (kind = 'worker' AND EXISTS (SELECT FROM lent_secrets l WHERE l.workspace_id = tokens.workspace_id))::boolean AS has_secrets
    FROM tokens
    WHERE hash = ANY(@hashes::bytea[]) AND kind <> 'link' AND (expires_at IS NULL OR expires_at > now())
    UNION ALL
    SELECT s.token_hash, s.item_id || '-' || s.epoch, 'session', s.runtime, false, t.person_id, s.workspace_id,
        EXISTS (SELECT FROM lent_secrets l WHERE l.workspace_id = s.workspace_id AND l.item_id = s.item_id)
    FROM sessions s JOIN tokens t ON t.id = s.worker_id
    WHERE s.token_hash = ANY(@hashes::bytea[]) AND s.state = 'running' AND (t.expires_at IS NULL OR t.expires_at > now())
)
SELECT c.hash, c.id, c.kind, c.name, c.shared, c.has_secrets, c.person_id, p.email, p.verified, p.name AS person_name,
    m.workspace_id, w.slug, w.name AS workspace_name, w.archived, m.role
FROM credentials c
JOIN members m ON m.person_id = c.person_id AND m.workspace_id = coalesce(c.workspace_id, m.workspace_id)
JOIN people p ON p.id = c.person_id
JOIN workspaces w ON w.id = m.workspace_id
ORDER BY w.archived, m.created_at, m.workspace_id;
