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
WITH gone AS (DELETE FROM agents a WHERE a.workspace_id = @workspace_id AND a.name = @name RETURNING a.workspace_id, a.name, a.creator)
INSERT INTO removed_agents (workspace_id, name, creator) SELECT * FROM gone
ON CONFLICT (workspace_id, name) DO UPDATE SET creator = excluded.creator;

-- Who made the agent of a name or, failing that, the last one that had it.
-- name: AgentLastCreator :one
SELECT coalesce(
    (SELECT a.creator FROM agents a WHERE a.workspace_id = @workspace_id AND a.name = @name),
    (SELECT r.creator FROM removed_agents r WHERE r.workspace_id = @workspace_id AND r.name = @name), '')::text;

-- name: AgentNames :many
SELECT name FROM agents WHERE workspace_id = @workspace_id ORDER BY name;
