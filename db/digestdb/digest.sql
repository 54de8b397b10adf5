-- Starts the record of each workspace that has none, or of one. What came over a day before is no news.
-- name: DigestStart :exec
INSERT INTO digests (workspace_id, times, zone, next_at, told_seq, told_at)
SELECT w.id, @times::text[], @zone::text, @next_at::timestamptz,
    CASE WHEN w.created_at > now() - interval '1 day' THEN 0 ELSE h.seq END,
    CASE WHEN w.created_at > now() - interval '1 day' THEN w.created_at ELSE now() END
FROM workspaces w JOIN heads h ON h.workspace_id = w.id
WHERE @only_id::text IN ('', w.id) AND NOT EXISTS (SELECT FROM digests d WHERE d.workspace_id = w.id)
ON CONFLICT DO NOTHING;

-- name: DigestListDue :many
SELECT sqlc.embed(d), w.slug, h.seq, now()::timestamptz AS now
FROM digests d JOIN workspaces w ON w.id = d.workspace_id JOIN heads h ON h.workspace_id = w.id
WHERE d.next_at <= now() AND NOT w.archived ORDER BY d.next_at LIMIT 1000;

-- name: DigestGet :one
SELECT * FROM digests WHERE workspace_id = @workspace_id;

-- name: DigestSchedule :exec
UPDATE digests SET times = @times, zone = @zone, next_at = @next_at WHERE workspace_id = @workspace_id;

-- name: DigestTold :exec
UPDATE digests SET item_id = @item_id, from_seq = @from_seq, from_at = @from_at,
    told_seq = @told_seq, told_at = @told_at, told_that_day = @told_that_day
WHERE workspace_id = @workspace_id;

-- The approved tasks that agents finished between two sequences and that had something to report, the latest first.
-- name: DigestFinished :many
SELECT i.id, (i.state->>'title')::text AS title, e.seq::bigint AS seq, count(*) OVER () AS total
FROM (
    SELECT item_id, max(seq) AS seq FROM events
    WHERE events.workspace_id = @workspace_id AND seq > @after::bigint AND seq <= @upto::bigint
        AND actor_kind <> 'person' AND change->>'status' = 'done'
    GROUP BY item_id
) e JOIN items i ON i.workspace_id = @workspace_id AND i.id = e.item_id
WHERE i.state->>'kind' = 'task' AND i.state->>'status' = 'done' AND i.state->>'sponsor' IS NOT NULL
    AND i.state->>'silent' IS NULL AND i.state->>'skipped' IS NULL
ORDER BY e.seq DESC LIMIT @most::integer;

-- What can't go on without a person, the latest first.
-- name: DigestStuck :many
SELECT id, (state->>'title')::text AS title, entered AS seq, count(*) OVER () AS total FROM items
WHERE workspace_id = @workspace_id AND lane = 'inbox' AND entered <= @upto::bigint AND state->>'status' <> 'done' AND state->>'kind' <> 'digest'
ORDER BY entered DESC LIMIT @most::integer;

-- A session counts when it ends, so once and in full. The bound on its start is for the index.
-- name: DigestCost :one
SELECT count(*) AS sessions, count(cost) AS priced, coalesce(sum(cost), 0)::float8 AS cost FROM sessions
WHERE workspace_id = @workspace_id AND started_at > 'epoch' AND started_at > sqlc.arg(after)::timestamptz - interval '30 days'
    AND ended_at > @after::timestamptz AND ended_at <= @upto::timestamptz;
