-- name: FileBegin :exec
INSERT INTO files (workspace_id, id, name, by_kind, by_id, by_name) VALUES ($1, $2, $3, $4, $5, $6);

-- name: FileFinish :exec
UPDATE files SET item_id = @item_id::text, type = @type, size = @size, sha256 = @sha256, at = @at
WHERE workspace_id = @workspace_id AND id = @id;

-- name: FileGet :one
SELECT * FROM files WHERE workspace_id = $1 AND id = $2 AND item_id IS NOT NULL;

-- name: FileList :many
SELECT * FROM files WHERE workspace_id = @workspace_id AND item_id = @item_id::text ORDER BY at, name;

-- name: FileDelete :exec
DELETE FROM files WHERE workspace_id = $1 AND id = $2;

-- name: FileAbandon :exec
DELETE FROM files WHERE workspace_id = $1 AND id = $2 AND item_id IS NULL;

-- name: FileDeleteUnfinished :exec
DELETE FROM files WHERE item_id IS NULL AND at < now() - interval '1 hour';

-- name: ChunkAdd :exec
INSERT INTO file_chunks (workspace_id, file_id, n, data) VALUES ($1, $2, $3, $4);

-- name: ChunkGet :one
SELECT data FROM file_chunks WHERE workspace_id = $1 AND file_id = $2 AND n = $3;
