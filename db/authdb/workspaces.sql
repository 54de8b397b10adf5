-- name: WorkspaceEnsure :one
WITH workspace AS (
    INSERT INTO workspaces (id, slug, name) VALUES (@id, @slug::text, @slug::text)
    ON CONFLICT (slug) DO UPDATE SET name = workspaces.name
    RETURNING id
), head AS (
    INSERT INTO heads (workspace_id) SELECT id FROM workspace WHERE id = @id
)
SELECT id FROM workspace;

-- name: WorkspaceBySlug :one
SELECT id FROM workspaces WHERE slug = @slug;

-- name: WorkspaceInsert :exec
WITH workspace AS (
    INSERT INTO workspaces (id, slug, name) VALUES (@id, @slug, @name) RETURNING id
), head AS (
    INSERT INTO heads (workspace_id) SELECT id FROM workspace
)
INSERT INTO members (workspace_id, person_id, role) SELECT id, @owner_id, 'owner' FROM workspace;

-- name: WorkspaceEnsurePersonal :exec
WITH workspace AS (
    INSERT INTO workspaces (id, slug, name)
    SELECT @id, @slug, 'Personal'
    WHERE NOT EXISTS (SELECT FROM members WHERE person_id = @person_id::text AND role = 'owner')
    RETURNING id
), head AS (
    INSERT INTO heads (workspace_id) SELECT id FROM workspace
)
INSERT INTO members (workspace_id, person_id, role) SELECT id, @person_id::text, 'owner' FROM workspace;

-- name: WorkspaceList :many
SELECT w.id, w.slug, w.name, w.archived, m.role, m.by_group
FROM members m JOIN workspaces w ON w.id = m.workspace_id
WHERE m.person_id = @person_id
ORDER BY w.archived, m.created_at;

-- name: WorkspaceGet :one
SELECT name, archived FROM workspaces WHERE id = @id;

-- Takes the lock that the ledger holds for a batch.
-- name: WorkspaceLock :exec
SELECT FROM heads WHERE workspace_id = @workspace_id FOR UPDATE;

-- name: WorkspaceUpdate :exec
UPDATE workspaces SET name = @name, archived = @archived WHERE id = @id;

-- name: MemberEnsure :one
INSERT INTO members (workspace_id, person_id, role, by_group) VALUES (@workspace_id, @person_id, @role, @by_group)
ON CONFLICT (workspace_id, person_id) DO UPDATE SET role = members.role
RETURNING role;

-- name: MemberExists :one
SELECT EXISTS (SELECT FROM members WHERE workspace_id = @workspace_id AND person_id = @person_id);

-- name: MemberList :many
SELECT p.id, p.email, p.verified, p.name, m.role, m.by_group
FROM members m JOIN people p ON p.id = m.person_id
WHERE m.workspace_id = @workspace_id
ORDER BY m.created_at, p.id;

-- name: MemberSetRole :exec
UPDATE members SET role = @role WHERE workspace_id = @workspace_id AND person_id = @person_id;

-- name: MemberDelete :exec
DELETE FROM members WHERE workspace_id = @workspace_id AND person_id = @person_id;

-- name: MemberDeleteAll :exec
DELETE FROM members WHERE workspace_id = @workspace_id;

-- name: MemberLockAll :exec
LOCK TABLE members IN SHARE ROW EXCLUSIVE MODE;

-- The first person always owns a workspace, so nobody else ever takes their place.
-- name: MemberFirstOwner :one
SELECT m.person_id, p.email, m.workspace_id, w.slug, EXISTS (
    SELECT FROM tokens t WHERE t.person_id = m.person_id AND t.kind = 'browser' AND t.expires_at > now()
    UNION ALL
    SELECT FROM identities i WHERE i.person_id = m.person_id
) AS signed_in
FROM members m
JOIN people p ON p.id = m.person_id
JOIN workspaces w ON w.id = m.workspace_id
WHERE m.role = 'owner'
ORDER BY p.created_at, m.created_at
LIMIT 1;

-- name: InvitationInsert :exec
INSERT INTO invitations (workspace_id, id, hash, person_id, email, role, expires_at)
VALUES (@workspace_id, @id, @hash, @person_id, @email, @role, @expires_at);

-- name: InvitationRotate :exec
UPDATE invitations SET hash = @hash WHERE workspace_id = @workspace_id AND id = @id;

-- name: InvitationList :many
SELECT id, email, role, expires_at FROM invitations
WHERE workspace_id = @workspace_id AND expires_at > now()
ORDER BY expires_at DESC, id;

-- name: InvitationFind :one
SELECT i.workspace_id, i.id, i.email, i.role, w.slug, w.name AS workspace_name,
    p.name AS maker_name, p.email AS maker_email, p.verified AS maker_verified
FROM invitations i
JOIN workspaces w ON w.id = i.workspace_id
JOIN people p ON p.id = i.person_id
WHERE i.hash = @hash AND i.expires_at > now() AND NOT w.archived;

-- name: InvitationDelete :exec
DELETE FROM invitations WHERE workspace_id = @workspace_id AND id = @id;

-- An invitation never outranks its maker.
-- name: InvitationDeleteOutranking :exec
DELETE FROM invitations i USING members m
WHERE i.workspace_id = @workspace_id AND i.person_id = @person_id
    AND m.workspace_id = i.workspace_id AND m.person_id = i.person_id
    AND NOT (m.role = 'owner' OR (m.role = 'admin' AND i.role <> 'owner'));
