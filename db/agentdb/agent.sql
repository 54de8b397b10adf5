-- name: AgentStore :exec
INSERT INTO agents (workspace_id, name, instructions, runtime, model, effort, labels, timeout, creator)
VALUES (@workspace_id, @name, @instructions, @runtime, @model, @effort, coalesce(@labels::text[], '{}'), @timeout, @creator)
ON CONFLICT (workspace_id, name) DO UPDATE SET
    instructions = excluded.instructions, runtime = excluded.runtime, model = excluded.model,
    effort = excluded.effort, labels = excluded.labels, timeout = excluded.timeout;

-- name: AgentGet :one
SELECT name, instructions, runtime, model, effort, labels, timeout, creator FROM agents WHERE workspace_id = @workspace_id AND name = @name;

-- name: AgentList :many
SELECT name, instructions, runtime, model, effort, labels, timeout, creator FROM agents WHERE workspace_id = @workspace_id ORDER BY name;

-- name: AgentCount :one
SELECT count(*) FROM agents WHERE workspace_id = @workspace_id;

-- name: AgentDelete :exec
DELETE FROM agents WHERE workspace_id = @workspace_id AND name = @name;

-- name: AgentNames :many
SELECT name FROM agents WHERE workspace_id = @workspace_id ORDER BY name;
