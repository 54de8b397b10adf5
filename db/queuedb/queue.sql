-- The head of each project's queue, merged into the one order.
-- name: QueueHead :many
SELECT i.id, i.runtime::text
FROM project_ranks p
CROSS JOIN LATERAL (
    SELECT id, priority, answered, born,
        CASE WHEN items.runtime = 'auto' AND p.runtime <> '' THEN p.runtime ELSE items.runtime END AS runtime
    FROM items
    WHERE items.workspace_id = @workspace_id AND queued AND project = p.slug AND due_at <= @now
        AND (@shared::boolean OR host = @host)
        AND CASE WHEN items.runtime = 'auto' AND p.runtime <> '' THEN p.runtime ELSE items.runtime END = ANY(@runtimes::text[])
    ORDER BY priority, answered DESC, born
    LIMIT @most::integer
) i
WHERE p.workspace_id = @workspace_id
ORDER BY i.priority > 0, p.rank, i.priority, i.answered DESC, i.born
LIMIT @most::integer;

-- name: QueueNextDue :many
SELECT due_at FROM items
WHERE workspace_id = @workspace_id AND queued AND due_at > 'epoch' AND due_at > @now
ORDER BY due_at LIMIT 1;

-- name: SessionGet :one
SELECT state, worker_id FROM sessions WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- name: SessionList :many
SELECT epoch, state, worker_name, runtime, cause, started_at, ended_at FROM sessions
WHERE workspace_id = @workspace_id AND item_id = @item_id
ORDER BY epoch;

-- name: SessionRenew :execrows
UPDATE sessions SET renewed_at = now()
WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch AND worker_id = @worker_id AND state = 'running';

-- name: SessionRotate :exec
UPDATE sessions SET token_hash = @token_hash, renewed_at = now()
WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- name: SessionListLapsed :many
SELECT workspace_id, item_id, epoch FROM sessions
WHERE state = 'running' AND renewed_at < now() - sqlc.arg(lease_ms)::bigint * interval '1 millisecond'
LIMIT 1000;

-- Locks the session, so that no heartbeat renews it while it is being lapsed.
-- name: SessionLockLapsed :many
SELECT EXISTS (SELECT FROM log_lines l WHERE l.workspace_id = s.workspace_id AND l.item_id = s.item_id AND l.epoch = s.epoch) AS logged
FROM sessions s
WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.epoch = @epoch
    AND s.state = 'running' AND s.renewed_at < @before
FOR UPDATE;

-- name: LogAppend :exec
INSERT INTO log_lines (workspace_id, item_id, epoch, n, line)
SELECT @workspace_id, @item_id, @epoch, sqlc.arg(first)::integer + generate_series(0, cardinality(@lines::text[]) - 1), unnest(@lines::text[])
ON CONFLICT DO NOTHING;

-- Both reads give up to 1,000 lines, and stop at the line that passes the budget in bytes.
-- name: LogRead :many
SELECT n, line FROM (
    SELECT n, line, sum(octet_length(line)) OVER (ORDER BY n) - octet_length(line) AS used
    FROM log_lines
    WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch AND n >= @first
    ORDER BY n LIMIT 1000
) l WHERE used < @budget::bigint ORDER BY n;

-- name: LogTail :many
SELECT n, line FROM (
    SELECT n, line, sum(octet_length(line)) OVER (ORDER BY n DESC) - octet_length(line) AS used
    FROM log_lines
    WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch AND n >= @first
    ORDER BY n DESC LIMIT 1000
) l WHERE used < @budget::bigint ORDER BY n;

-- name: WorkerTouch :exec
INSERT INTO workers (id, workspace_id, runtimes, seen_at)
SELECT t.id, @workspace_id::text, coalesce(@runtimes::text[], '{}'), now() FROM tokens t WHERE t.id = @id FOR KEY SHARE
ON CONFLICT (id) DO UPDATE SET seen_at = now(), runtimes = coalesce(@runtimes::text[], workers.runtimes);

-- name: WorkerList :many
SELECT w.id, t.name, t.person_id AS owner, t.shared, w.runtimes,
    (w.seen_at > now() - sqlc.arg(online_ms)::bigint * interval '1 millisecond')::boolean AS online, w.seen_at
FROM workers w JOIN tokens t ON t.id = w.id
WHERE w.workspace_id = @workspace_id
ORDER BY t.created_at;
