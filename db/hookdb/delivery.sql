-- name: DeliveryInsert :exec
INSERT INTO hook_deliveries (workspace_id, hook_id, id, at, event, outcome, detail, item_id, size, replay, receipts, content_type, payload)
VALUES (@workspace_id, @hook_id, @id, @at, @event, @outcome, @detail, @item_id, @size, @replay, @receipts, @content_type, coalesce(@payload::bytea, ''));

-- name: DeliveryTrim :exec
DELETE FROM hook_deliveries d WHERE d.workspace_id = @workspace_id AND d.hook_id = @hook_id
    AND d.n <= (SELECT n FROM hook_deliveries WHERE hook_id = @hook_id ORDER BY n DESC OFFSET @keep::integer LIMIT 1);

-- name: DeliveryList :many
SELECT id, at, event, outcome, detail, item_id, size, replay, expired FROM hook_deliveries
WHERE workspace_id = @workspace_id AND hook_id = @hook_id ORDER BY n DESC;

-- With no id, the latest.
-- name: DeliveryGet :one
SELECT * FROM hook_deliveries WHERE workspace_id = @workspace_id AND hook_id = @hook_id AND (id = @id OR @id = '') ORDER BY n DESC LIMIT 1;

-- name: ReceiptGet :one
SELECT item_id FROM hook_receipts WHERE workspace_id = @workspace_id AND hook_id = @hook_id AND receipt = @receipt;

-- name: ReceiptInsert :exec
INSERT INTO hook_receipts (workspace_id, hook_id, receipt, item_id, at) VALUES (@workspace_id, @hook_id, unnest(@receipts::bytea[]), @item_id, @at)
ON CONFLICT DO NOTHING;

-- name: ReceiptTrim :exec
DELETE FROM hook_receipts WHERE workspace_id = @workspace_id AND hook_id = @hook_id AND at < @before;
