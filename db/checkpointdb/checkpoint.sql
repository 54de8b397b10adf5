-- name: CheckpointBegin :exec
INSERT INTO checkpoints (workspace_id, id, epoch, base, commit) VALUES (@workspace_id, @id, 0, @base, @commit);

-- name: CheckpointFinish :exec
UPDATE checkpoints SET item_id = @item_id::text, epoch = @epoch, size = @size, at = clock_timestamp() WHERE workspace_id = @workspace_id AND id = @id;

-- name: CheckpointGet :one
SELECT id, epoch, base, commit, size, at FROM checkpoints WHERE workspace_id = @workspace_id AND item_id = @item_id::text;

-- name: CheckpointDelete :exec
DELETE FROM checkpoints WHERE workspace_id = @workspace_id AND item_id = @item_id::text;

-- name: CheckpointDeleteKept :exec
DELETE FROM checkpoints WHERE workspace_id = @workspace_id AND kept_for = @item_id::text;

-- name: CheckpointKeep :exec
UPDATE checkpoints SET kept_for = item_id, item_id = NULL WHERE workspace_id = @workspace_id AND item_id = @item_id::text;

-- name: CheckpointRevert :exec
UPDATE checkpoints SET item_id = kept_for, kept_for = NULL WHERE workspace_id = @workspace_id AND kept_for = @item_id::text;

-- name: CheckpointAbandon :exec
DELETE FROM checkpoints WHERE workspace_id = @workspace_id AND id = @id AND item_id IS NULL;

-- name: ExpiryGet :one
SELECT e.at, (i.lane = 'done')::boolean AS done
FROM expired_work e JOIN items i ON i.workspace_id = e.workspace_id AND i.id = e.item_id
WHERE e.workspace_id = @workspace_id AND e.item_id = @item_id;

-- name: ChunkAdd :exec
INSERT INTO checkpoint_chunks (workspace_id, checkpoint_id, n, data) VALUES (@workspace_id, @checkpoint_id, @n, @data);

-- name: ChunkGet :one
SELECT data FROM checkpoint_chunks WHERE workspace_id = @workspace_id AND checkpoint_id = @checkpoint_id AND n = @n;

-- name: SessionGet :one
SELECT s.state, s.worker_id, s.runtime, s.reported,
    EXISTS (SELECT FROM sessions l WHERE l.workspace_id = s.workspace_id AND l.item_id = s.item_id AND l.epoch > s.epoch) AS overtaken
FROM sessions s WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND s.epoch = @epoch;

-- name: TaskListPast :many
SELECT i.id, (i.lane = 'done')::boolean AS closed,
    (i.queued OR EXISTS (SELECT FROM sessions s WHERE s.workspace_id = i.workspace_id AND s.item_id = i.id AND s.state = 'running'))::boolean AS live,
    c.epoch, c.base, c.commit, c.size, c.at
FROM items i LEFT JOIN checkpoints c ON c.workspace_id = i.workspace_id AND c.item_id = i.id
WHERE i.workspace_id = @workspace_id AND i.id = ANY(@ids::text[])
    AND EXISTS (SELECT FROM sessions s WHERE s.workspace_id = i.workspace_id AND s.item_id = i.id AND s.worker_id = @worker_id)
ORDER BY i.id;
