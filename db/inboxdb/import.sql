-- name: ItemListKeyed :many
SELECT id FROM items WHERE workspace_id = @workspace_id AND open_key <> '' AND open_key = ANY (@keys::text[]);
