-- The queue's depth comes from the lanes' counters, so that a long queue costs no more than a short one.
-- name: Census :one
WITH lanes AS (
    SELECT coalesce(sum(items) FILTER (WHERE lane = 'working'), 0) AS working, coalesce(sum(items) FILTER (WHERE lane = 'inbox'), 0) AS inbox
    FROM lane_counts
), held AS (
    SELECT count(*) AS running,
        count(*) FILTER (WHERE (SELECT lane FROM items i WHERE i.workspace_id = s.workspace_id AND i.id = s.item_id) = 'working') AS working
    FROM sessions s WHERE s.state = 'running'
)
SELECT (lanes.working - held.working)::bigint AS queued, held.running, lanes.inbox::bigint AS inbox,
    (SELECT count(*) FROM workers WHERE online_until > now()) AS online
FROM lanes, held;
