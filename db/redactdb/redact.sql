-- The escaped text is the text as it stands inside a JSON string.
-- name: ItemsHolding :many
SELECT e.item_id FROM events e
WHERE e.workspace_id = @workspace_id AND (strpos(e.change::text, @escaped::text) > 0 OR strpos(e.text, @text::text) > 0
    OR e.answer_id IN (SELECT id FROM answers a WHERE a.workspace_id = @workspace_id AND strpos(a.text, @text::text) > 0))
UNION
SELECT l.item_id FROM log_lines l WHERE l.workspace_id = @workspace_id AND strpos(l.line, @text::text) > 0;

-- name: EventGet :one
SELECT e.item_id, e.change, e.text, coalesce(a.text, '')::text AS answer, coalesce(a.item_id, '')::text AS answered
FROM events e LEFT JOIN answers a ON a.workspace_id = e.workspace_id AND a.id = e.answer_id
WHERE e.workspace_id = @workspace_id AND e.seq = @seq;

-- name: EventList :many
SELECT seq, change, was, text FROM events
WHERE workspace_id = @workspace_id AND item_id = @item_id AND seq > @after
ORDER BY seq LIMIT 20;

-- name: EventRewrite :exec
UPDATE events SET change = @change, was = @was, text = @text WHERE workspace_id = @workspace_id AND seq = @seq;

-- name: AnswerList :many
SELECT id, text, title, question FROM answers WHERE workspace_id = @workspace_id AND item_id = @item_id;

-- name: AnswerRewrite :exec
UPDATE answers SET text = @text, title = @title, question = @question WHERE workspace_id = @workspace_id AND id = @id;

-- name: LogRewrite :exec
WITH causes AS (
    UPDATE sessions s SET cause = replace(cause, @text::text, @mark::text)
    WHERE s.workspace_id = @workspace_id AND s.item_id = @item_id AND strpos(cause, @text::text) > 0
)
UPDATE log_lines l SET line = replace(line, @text::text, @mark::text)
WHERE l.workspace_id = @workspace_id AND l.item_id = @item_id AND strpos(line, @text::text) > 0;

-- name: ReplyList :many
SELECT key, reply FROM replies WHERE workspace_id = @workspace_id AND position(convert_to(@item_id::text, 'UTF8') IN reply) > 0;

-- name: ReplyRewrite :exec
UPDATE replies SET reply = @reply WHERE workspace_id = @workspace_id AND key = @key;

-- A payload may hold a text in any encoding, so the entries that reached its items go too.
-- name: DeliveryDelete :exec
DELETE FROM hook_deliveries d WHERE d.workspace_id = @workspace_id AND (d.item_id = ANY(@item_ids::text[])
    OR EXISTS (SELECT FROM unnest(@texts::text[]) t WHERE position(convert_to(t, 'UTF8') IN d.payload) > 0));
