-- name: ChangeList :many
SELECT e.seq, e.at, e.type, (SELECT state FROM items i WHERE i.workspace_id = e.workspace_id AND i.id = e.item_id) AS state
FROM events e
WHERE e.workspace_id = @workspace_id AND e.seq > @after AND e.seq <= @last
ORDER BY e.seq;

-- name: HeadList :many
SELECT workspace_id, seq FROM heads WHERE workspace_id = ANY(@workspace_ids::text[]);

-- name: Notify :exec
SELECT pg_notify(@channel::text, payload) FROM unnest(@payloads::text[]) AS payload;
