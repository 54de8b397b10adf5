-- name: HeadLock :exec
SELECT FROM heads WHERE workspace_id = @workspace_id FOR UPDATE;

-- The head and the clock, beside each of the items that exist. As a statement of its own after
-- HeadLock, it sees what was committed during the wait for the lock. The sub-select hides the number
-- of ids from the planner, so that it plans once.
-- name: BatchOpen :many
SELECT h.seq, h.watched, clock_timestamp()::timestamptz AS now, i.state,
    coalesce(i.body, '')::text AS body, coalesce(i.note, '')::text AS note, coalesce(i.result, '')::text AS result
FROM heads h
LEFT JOIN unnest((SELECT @ids::text[])) AS wanted ON true
LEFT JOIN LATERAL (SELECT * FROM items WHERE items.workspace_id = @workspace_id AND id = wanted LIMIT 1) i ON true
WHERE h.workspace_id = @workspace_id;

-- name: HeadAdvance :exec
UPDATE heads SET seq = @seq WHERE workspace_id = @workspace_id;

-- name: HeadGet :one
SELECT seq FROM heads WHERE workspace_id = @workspace_id;

-- name: ItemLoad :many
SELECT i.state, i.body, i.note, i.result
FROM unnest((SELECT @ids::text[])) AS wanted
CROSS JOIN LATERAL (SELECT * FROM items WHERE workspace_id = @workspace_id AND id = wanted LIMIT 1) i;

-- name: ItemState :one
SELECT state, clock_timestamp()::timestamptz AS now FROM items WHERE workspace_id = @workspace_id AND id = @id;

-- name: ItemStore :exec
INSERT INTO items (workspace_id, id, born, entered, due_at, priority, queued, answered, errand, lane, project,
    queued_at, wake_at, owned_at, labels, last_worker, agent, owner, host, runtime, open_key, ask_print, state, body, note, result)
SELECT @workspace_id, id, born, entered, due_at, priority, queued, answered, errand, lane, project,
    queued_at, wake_at, owned_at, string_to_array(labels, ' '), last_worker, agent, owner, host, runtime, open_key, ask_print, state::json,
    CASE WHEN rewritten THEN body END, CASE WHEN rewritten THEN note END, CASE WHEN rewritten THEN result END
FROM (SELECT
    unnest(@id::text[]) AS id, unnest(@born::bigint[]) AS born, unnest(@entered::bigint[]) AS entered,
    unnest(@due_at::timestamptz[]) AS due_at, unnest(@priority::integer[]) AS priority,
    unnest(@queued_at::timestamptz[]) AS queued_at, unnest(@wake_at::timestamptz[]) AS wake_at,
    unnest(@owned_at::timestamptz[]) AS owned_at, unnest(@labels::text[]) AS labels, unnest(@last_worker::text[]) AS last_worker,
    unnest(@queued::boolean[]) AS queued, unnest(@answered::boolean[]) AS answered, unnest(@errand::boolean[]) AS errand,
    unnest(@lane::text[]) AS lane, unnest(@project::text[]) AS project, unnest(@owner::text[]) AS owner,
    unnest(@host::text[]) AS host, unnest(@runtime::text[]) AS runtime, unnest(@open_key::text[]) AS open_key,
    unnest(@ask_print::text[]) AS ask_print, unnest(@state::text[]) AS state,
    unnest(@rewritten::boolean[]) AS rewritten, unnest(@agent::text[]) AS agent,
    unnest(@body::text[]) AS body, unnest(@note::text[]) AS note, unnest(@result::text[]) AS result
) batch
ON CONFLICT (workspace_id, id) DO UPDATE SET
    entered = excluded.entered, due_at = excluded.due_at, priority = excluded.priority,
    queued = excluded.queued, answered = excluded.answered, errand = excluded.errand, lane = excluded.lane, project = excluded.project,
    queued_at = excluded.queued_at, wake_at = excluded.wake_at, owned_at = excluded.owned_at,
    labels = excluded.labels, last_worker = excluded.last_worker, agent = excluded.agent,
    owner = excluded.owner, host = excluded.host, runtime = excluded.runtime,
    open_key = excluded.open_key, ask_print = excluded.ask_print, state = excluded.state,
    body = coalesce(excluded.body, items.body), note = coalesce(excluded.note, items.note),
    result = coalesce(excluded.result, items.result);

-- name: LaneCountAdd :exec
INSERT INTO lane_counts (workspace_id, lane, project, owner, items)
SELECT @workspace_id, unnest(@lane::text[]), unnest(@project::text[]), unnest(@owner::text[]), unnest(@items::bigint[])
ON CONFLICT (workspace_id, lane, project, owner) DO UPDATE SET items = lane_counts.items + excluded.items;

-- name: EventAppend :exec
INSERT INTO events (workspace_id, at, seq, item_id, type, actor_kind, actor_id, actor_name, answer_id, size, change, was, text)
SELECT @workspace_id, @at, unnest(@seq::bigint[]), unnest(@item_id::text[]), unnest(@type::text[]),
    unnest(@actor_kind::text[]), unnest(@actor_id::text[]), unnest(@actor_name::text[]), unnest(@answer_id::text[]),
    unnest(@size::integer[]), unnest(@change::text[])::json, unnest(@was::text[])::json, unnest(@text::text[]);

-- name: AnswerInsert :exec
INSERT INTO answers (workspace_id, at, id, item_id, seq, due_at, option, by_name, receipt, text, title, question)
SELECT @workspace_id, @at, unnest(@id::text[]), unnest(@item_id::text[]), unnest(@seq::bigint[]),
    unnest(@due_at::timestamptz[]), unnest(@option::integer[]), unnest(@by_name::text[]),
    unnest(@receipt::text[]), unnest(@text::text[]), unnest(@title::text[]), unnest(@question::text[]);

-- name: AnswerLoad :many
SELECT id, item_id, at, due_at, option, by_name, receipt, text FROM answers
WHERE workspace_id = @workspace_id AND id = ANY(@ids::text[]) ORDER BY seq;

-- A receipt only moves forward, since several tasks may get one answer.
-- name: AnswerMark :exec
UPDATE answers SET receipt = @receipt
WHERE workspace_id = @workspace_id AND id = ANY(@ids::text[])
    AND array_position('{queued,delivered,handled,withdrawn}'::text[], receipt)
        < array_position('{queued,delivered,handled,withdrawn}'::text[], @receipt);

-- name: SessionStore :exec
INSERT INTO sessions (workspace_id, started_at, renewed_at, ended_at, item_id, epoch, state, cause, worker_id, worker_name, runtime, project, token_hash)
SELECT @workspace_id, @at::timestamptz, @at::timestamptz, CASE WHEN state <> 'running' THEN @at::timestamptz END,
    item_id, epoch, state, cause, worker_id, worker_name, runtime, project, coalesce(token_hash, '')
FROM (SELECT
    unnest(@item_id::text[]) AS item_id, unnest(@epoch::integer[]) AS epoch, unnest(@state::text[]) AS state,
    unnest(@cause::text[]) AS cause, unnest(@worker_id::text[]) AS worker_id, unnest(@worker_name::text[]) AS worker_name,
    unnest(@runtime::text[]) AS runtime, unnest(@project::text[]) AS project, unnest(@token_hash::bytea[]) AS token_hash
) batch
ON CONFLICT (workspace_id, item_id, epoch) DO UPDATE SET
    state = excluded.state, cause = excluded.cause, renewed_at = excluded.renewed_at, ended_at = excluded.ended_at;

-- name: ReplyLoad :many
SELECT key, request, reply FROM replies
WHERE workspace_id = @workspace_id AND key = ANY(@keys::bytea[]) AND at > @since;

-- name: ReplyStore :exec
INSERT INTO replies (workspace_id, at, key, request, reply)
SELECT @workspace_id, @at, unnest(@key::bytea[]), unnest(@request::bytea[]), unnest(@reply::bytea[])
ON CONFLICT (workspace_id, key) DO UPDATE SET at = excluded.at, request = excluded.request, reply = excluded.reply;
