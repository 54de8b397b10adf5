-- name: StandingInsert :exec
INSERT INTO standings (workspace_id, id, project, prefix, person_id) VALUES (@workspace_id, @id, @project, @prefix, @person_id);

-- A standing permission holds once the answer that granted it is due, unless
-- that was undone, and for as long as its giver is an admin.
-- name: StandingList :many
SELECT s.id, s.project, s.prefix, a.by_name, a.at, s.person_id, (a.due_at <= clock_timestamp())::boolean AS due
FROM standings s
JOIN answers a ON a.workspace_id = s.workspace_id AND a.id = s.id
JOIN members m ON m.workspace_id = s.workspace_id AND m.person_id = s.person_id
WHERE s.workspace_id = @workspace_id AND a.receipt <> 'withdrawn' AND m.role IN ('admin', 'owner')
ORDER BY s.project, s.prefix;

-- name: StandingDelete :one
DELETE FROM standings WHERE workspace_id = @workspace_id AND id = @id RETURNING project, prefix;
