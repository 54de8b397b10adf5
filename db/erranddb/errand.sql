-- name: ErrandList :many
SELECT i.state, coalesce(p.repo, '')::text AS repo, coalesce(p.labels, '{}')::text[] AS project_labels
FROM items i LEFT JOIN projects p ON p.workspace_id = i.workspace_id AND p.slug = i.project
WHERE i.workspace_id = @workspace_id AND i.errand
ORDER BY i.born DESC LIMIT 1000;
