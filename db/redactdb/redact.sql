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
SELECT key, reply FROM replies WHERE workspace_id = @workspace_id AND position(convert_to(@holding::text, 'UTF8') IN reply) > 0;

-- name: ReplyRewrite :exec
UPDATE replies SET reply = @reply WHERE workspace_id = @workspace_id AND key = @key;

-- A file can't be edited, so it goes whole. Each piece is searched together with the start of the next.
-- name: FileDeleteHolding :execrows
DELETE FROM files f
WHERE f.workspace_id = @workspace_id AND (strpos(f.name, @text::text) > 0 OR EXISTS (
    SELECT FROM file_chunks c
    LEFT JOIN file_chunks next ON next.workspace_id = c.workspace_id AND next.file_id = c.file_id AND next.n = c.n + 1
    WHERE c.workspace_id = f.workspace_id AND c.file_id = f.id
        AND position(convert_to(@text::text, 'UTF8') IN c.data || coalesce(substr(next.data, 1, octet_length(@text::text)), '')) > 0
));

-- name: SettingsRewrite :exec
WITH in_projects AS (
    UPDATE projects p SET repo = replace(repo, @text::text, @mark::text), instructions = replace(instructions, @text::text, @mark::text),
        setup = replace(setup, @text::text, @mark::text), "check" = replace("check", @text::text, @mark::text), preview = replace(preview, @text::text, @mark::text)
    WHERE p.workspace_id = @workspace_id AND strpos(concat_ws(' ', repo, instructions, setup, "check", preview), @text::text) > 0
), in_guide AS (
    UPDATE settings s SET guide = replace(guide, @text::text, @mark::text)
    WHERE s.workspace_id = @workspace_id AND strpos(guide, @text::text) > 0
), in_agents AS (
    UPDATE agents n SET instructions = replace(instructions, @text::text, @mark::text)
    WHERE n.workspace_id = @workspace_id AND strpos(instructions, @text::text) > 0
), in_agreed AS (
    UPDATE agreed_versions v SET version = replace(version, @text::text, @mark::text), latest = replace(latest, @text::text, @mark::text)
    WHERE v.workspace_id = @workspace_id AND (strpos(version, @text::text) > 0 OR strpos(latest, @text::text) > 0)
), in_holds AS (
    UPDATE holds h SET detail = replace(detail, @text::text, @mark::text)
    WHERE h.workspace_id = @workspace_id AND strpos(detail, @text::text) > 0
), in_standings AS (
    DELETE FROM standings g WHERE g.workspace_id = @workspace_id AND strpos(prefix, @text::text) > 0
)
UPDATE audit_entries a SET detail = replace(detail, @text::text, @mark::text)
WHERE a.workspace_id = @workspace_id AND strpos(detail, @text::text) > 0;

-- A payload may hold a text in any encoding, so the entries that reached its items go too.
-- name: DeliveryDelete :exec
DELETE FROM hook_deliveries d WHERE d.workspace_id = @workspace_id AND (d.item_id = ANY(@item_ids::text[])
    OR EXISTS (SELECT FROM unnest(@texts::text[]) t WHERE position(convert_to(t, 'UTF8') IN d.payload) > 0));
