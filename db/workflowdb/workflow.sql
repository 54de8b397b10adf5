-- name: WorkflowStore :exec
INSERT INTO workflows (workspace_id, name, source, creator) VALUES (@workspace_id, @name, @source, @creator)
ON CONFLICT (workspace_id, name) DO UPDATE SET source = excluded.source;

-- name: WorkflowGet :one
SELECT name, source, creator FROM workflows WHERE workspace_id = @workspace_id AND name = @name;

-- name: WorkflowList :many
SELECT name, source, creator FROM workflows WHERE workspace_id = @workspace_id ORDER BY name;

-- name: WorkflowCount :one
SELECT count(*) FROM workflows WHERE workspace_id = @workspace_id;

-- name: WorkflowDelete :exec
DELETE FROM workflows WHERE workspace_id = @workspace_id AND name = @name;

-- name: RunInsert :exec
WITH forgotten AS (
    DELETE FROM workflow_runs r WHERE r.workspace_id = @workspace_id AND r.workflow = @workflow AND r.n IN (
        SELECT n FROM workflow_runs o WHERE o.workspace_id = @workspace_id AND o.workflow = @workflow ORDER BY n DESC OFFSET sqlc.arg(others)::int)
)
INSERT INTO workflow_runs (workspace_id, workflow, item_id) VALUES (@workspace_id, @workflow, @item_id);

-- name: RunList :many
SELECT item_id FROM workflow_runs WHERE workspace_id = @workspace_id AND workflow = @workflow ORDER BY n DESC;

-- name: ItemStates :many
SELECT i.state FROM unnest(@ids::text[]) WITH ORDINALITY AS wanted (id, n)
JOIN items i ON i.workspace_id = @workspace_id AND i.id = wanted.id
ORDER BY wanted.n;
