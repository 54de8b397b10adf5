-- name: AuditInsert :exec
INSERT INTO audit_entries (workspace_id, person_id, by_name, action, detail)
VALUES (@workspace_id, @person_id, @by_name, @action, @detail);

-- It skips a workspace that is being purged.
-- name: AuditInsertEverywhere :exec
INSERT INTO audit_entries (workspace_id, person_id, by_name, action, detail)
SELECT m.workspace_id, m.person_id, @by_name, @action, @detail
FROM members m JOIN workspaces w ON w.id = m.workspace_id
WHERE m.person_id = @person_id
FOR KEY SHARE OF w SKIP LOCKED;

-- name: AuditList :many
SELECT n, at, person_id, by_name, action, detail FROM audit_entries
WHERE workspace_id = @workspace_id AND n < @before
ORDER BY n DESC
LIMIT @page_size;
