-- One task of each line, found by skipping through the index. It goes backwards,
-- since the front of a line is littered with the entries of tasks that have left.
-- name: QueueLines :many
WITH RECURSIVE line AS (
    (SELECT i.id, i.project, i.host, i.runtime, i.labels, i.last_worker, i.agent FROM items i
    WHERE i.workspace_id = @workspace_id AND i.queued
    ORDER BY i.project DESC, i.host DESC, i.runtime DESC, i.labels DESC, i.last_worker DESC, i.agent DESC LIMIT 1)
    UNION ALL
    SELECT n.id, n.project, n.host, n.runtime, n.labels, n.last_worker, n.agent FROM line l CROSS JOIN LATERAL (
        SELECT i.id, i.project, i.host, i.runtime, i.labels, i.last_worker, i.agent FROM items i
        WHERE i.workspace_id = @workspace_id AND i.queued
            AND (i.project, i.host, i.runtime, i.labels, i.last_worker, i.agent) < (l.project, l.host, l.runtime, l.labels, l.last_worker, l.agent)
        ORDER BY i.project DESC, i.host DESC, i.runtime DESC, i.labels DESC, i.last_worker DESC, i.agent DESC LIMIT 1
    ) n
)
SELECT line.id, line.project, line.host, line.runtime, line.labels, line.last_worker, line.agent,
    coalesce(p.rank, 2147483647)::integer AS rank, coalesce(p.repo, '')::text AS repo,
    coalesce(p.runtime, '')::text AS project_runtime, coalesce(p.labels, '{}')::text[] AS project_labels,
    coalesce(p.setup, '')::text AS setup, coalesce(p."check", '')::text AS "check", coalesce(p.preview, '')::text AS preview,
    coalesce(f.version, 0)::bigint AS version,
    (CASE WHEN f.counted_from >= @midnight::timestamptz THEN f.sessions ELSE 0 END)::bigint AS sessions_today
FROM line
LEFT JOIN projects p ON p.workspace_id = @workspace_id AND p.slug = line.project
LEFT JOIN fleets f ON f.workspace_id = @workspace_id;

-- The heads of some lines, each named by one of its tasks, merged into the one order.
-- name: QueueHead :many
SELECT head.id, head.sample::text AS sample,
    EXISTS (SELECT FROM sessions s WHERE s.workspace_id = @workspace_id AND s.item_id = head.id) AS ran
FROM (
    SELECT i.id, k.sample, k.first, k.rank, i.priority, i.answered, i.born
    FROM (SELECT unnest(@sample::text[]) AS sample, unnest(@rank::integer[]) AS rank,
        unnest(@first::boolean[]) AS first, unnest(@queued_by::timestamptz[]) AS queued_by) k
    CROSS JOIN LATERAL (SELECT * FROM items WHERE items.workspace_id = @workspace_id AND items.id = k.sample LIMIT 1) l
    CROSS JOIN LATERAL (
        SELECT t.id, t.priority, t.answered, t.born FROM items t
        WHERE t.workspace_id = @workspace_id AND t.queued AND t.due_at <= @now AND (t.last_worker = '' OR t.queued_at <= k.queued_by)
            AND (t.project, t.host, t.runtime, t.labels, t.last_worker, t.agent) = (l.project, l.host, l.runtime, l.labels, l.last_worker, l.agent)
        ORDER BY t.priority, t.answered DESC, t.born
        LIMIT @most::integer
    ) i
    ORDER BY NOT k.first, i.priority > 0, k.rank, i.priority, i.answered DESC, i.born
    LIMIT @most::integer
) head
ORDER BY NOT head.first, head.priority > 0, head.rank, head.priority, head.answered DESC, head.born;

-- Whether there is nothing to claim, and nothing that a claim with this key has got. In one
-- snapshot, a task that such a claim is taking shows as the one or the other.
-- name: QueuePeek :one
SELECT ((SELECT true FROM items i WHERE i.workspace_id = @workspace_id AND i.queued ORDER BY i.project DESC LIMIT 1) IS NULL
        AND NOT EXISTS (SELECT FROM replies r WHERE r.workspace_id = @workspace_id AND r.key = @key))::boolean AS empty,
    coalesce((SELECT f.version FROM fleets f WHERE f.workspace_id = @workspace_id), 0)::bigint AS version, now()::timestamptz AS now;

-- name: QueueNextDue :many
SELECT due_at FROM items
WHERE workspace_id = @workspace_id AND queued AND due_at > 'epoch' AND due_at > @now
ORDER BY due_at LIMIT 1;

-- name: SessionGet :one
SELECT state, log_expired, worker_id, (metered_at IS NOT NULL)::boolean AS heard
FROM sessions WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- name: SessionList :many
SELECT epoch, state, worker_name, runtime, cause, started_at, ended_at, tokens, cost,
    (state = 'stopped' AND NOT reported AND ended_at > now() - sqlc.arg(lease_ms)::bigint * interval '1 millisecond')::boolean AS saving
FROM sessions
WHERE workspace_id = @workspace_id AND item_id = @item_id
ORDER BY epoch;

-- Time beyond a lease is not counted as work: the worker was asleep, or its agent suspended.
-- name: SessionRenew :many
UPDATE sessions SET renewed_at = now(), metered_at = now(),
    worked = worked + least(now() - coalesce(metered_at, started_at), sqlc.arg(lease_ms)::bigint * interval '1 millisecond')
WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch AND worker_id = @worker_id AND state = 'running'
RETURNING coalesce(tokens, -1)::bigint AS tokens, coalesce(cost, -1)::float8 AS cost;

-- name: SessionMeter :exec
UPDATE sessions SET tokens = greatest(tokens, @tokens::bigint), cost = greatest(cost, sqlc.narg(cost)::float8)
WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch AND worker_id = @worker_id;

-- name: SessionMarkReported :exec
UPDATE sessions SET reported = true WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- name: ProjectListMerging :many
WITH running AS MATERIALIZED (SELECT workspace_id, item_id, runtime FROM sessions WHERE state = 'running')
SELECT i.project FROM running r
CROSS JOIN LATERAL (SELECT project FROM items WHERE items.workspace_id = r.workspace_id AND id = r.item_id LIMIT 1) i
WHERE r.workspace_id = @workspace_id::text AND r.runtime = @runtime::text;

-- name: AuthorGet :one
SELECT coalesce(nullif(p.name, ''), p.email)::text AS name, p.email
FROM members m JOIN people p ON p.id = m.person_id
WHERE m.workspace_id = @workspace_id AND m.person_id = @person_id;

-- name: SessionMarkCapped :exec
UPDATE sessions SET capped = true WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- What a task has used since a cap last stopped it.
-- name: TaskUsage :one
SELECT coalesce(sum(minutes), 0)::float8 AS minutes, count(*) AS sessions,
    coalesce(sum(tokens), 0)::bigint AS tokens, coalesce(sum(cost), 0)::float8 AS cost
FROM session_usage u
WHERE u.workspace_id = @workspace_id AND u.item_id = @item_id
    AND u.epoch > (SELECT coalesce(max(s.epoch), 0) FROM sessions s WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.capped);

-- A worker's latest verdicts with one runtime, newest first.
-- name: SessionListVerdicts :many
SELECT item_id, (state = 'failed' AND coalesce(tokens, 0) = 0 AND ended_at - started_at < interval '30 seconds')::boolean AS at_start
FROM sessions
WHERE workspace_id = @workspace_id AND started_at > 'epoch' AND started_at > now() - interval '10 minutes'
    AND worker_id = @worker_id AND runtime = @runtime AND state IN ('done', 'failed')
ORDER BY started_at DESC LIMIT 20;

-- name: SessionRotate :exec
UPDATE sessions SET token_hash = @token_hash, renewed_at = now()
WHERE workspace_id = @workspace_id AND item_id = @item_id AND epoch = @epoch;

-- name: SessionListLapsed :many
SELECT workspace_id, item_id, epoch FROM sessions
WHERE state = 'running' AND renewed_at < now() - sqlc.arg(lease_ms)::bigint * interval '1 millisecond'
LIMIT 1000;

-- Locks the session, so that no heartbeat renews it while it is being lapsed.
-- name: SessionLockLapsed :many
SELECT (EXISTS (SELECT FROM log_lines l WHERE l.workspace_id = s.workspace_id AND l.item_id = s.item_id AND l.epoch = s.epoch)
    OR EXISTS (SELECT FROM checkpoints c WHERE c.workspace_id = s.workspace_id AND c.item_id = s.item_id AND c.epoch = s.epoch))::boolean AS logged
FROM sessions s
WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.epoch = @epoch
    AND s.state = 'running' AND s.renewed_at < @before
FOR UPDATE;

-- The run that uses the last of a log's room is followed by a marker, and later ones are dropped.
-- name: LogAppend :exec
WITH added AS (
    INSERT INTO log_lines (workspace_id, item_id, epoch, n, line)
    SELECT @workspace_id, @item_id, @epoch, sqlc.arg(first)::integer + generate_series(0, cardinality(@lines::text[]) - 1), unnest(@lines::text[])
    FROM sessions s WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.epoch = @epoch AND s.log_room > 0
    ON CONFLICT DO NOTHING
    RETURNING octet_length(line) + 64 AS size
), charged AS (
    UPDATE sessions s SET log_room = s.log_room - (SELECT sum(size) FROM added)
    WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.epoch = @epoch AND EXISTS (SELECT FROM added)
    RETURNING s.log_room
)
INSERT INTO log_lines (workspace_id, item_id, epoch, n, line)
SELECT @workspace_id, @item_id, @epoch, sqlc.arg(first)::integer + cardinality(@lines::text[]), '[… clipped: the server keeps 32 MiB of a log]'
FROM charged WHERE charged.log_room <= 0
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

-- The start of each session's last line that is neither blank nor a tool's output.
-- name: LogLatest :many
SELECT s.item_id::text AS item_id, l.line::text AS line
FROM (SELECT unnest(@item_id::text[]) AS item_id, unnest(@epoch::integer[]) AS epoch) s
CROSS JOIN LATERAL (
    SELECT line FROM (
        SELECT n, left(line, 200) AS line FROM log_lines
        WHERE workspace_id = @workspace_id AND log_lines.item_id = s.item_id AND log_lines.epoch = s.epoch
        ORDER BY n DESC LIMIT 300
    ) tail WHERE btrim(line) <> '' AND NOT starts_with(line, @output::text)
    ORDER BY n DESC LIMIT 1
) l;
