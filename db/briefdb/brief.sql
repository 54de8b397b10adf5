-- The newest entries of a task's thread that its agent may be told: answers,
-- and what its own sessions, the server and its sponsor wrote.
-- name: ThreadTail :many
SELECT e.actor_kind, e.actor_name, e.answer_id,
    left(coalesce(e.change->>'result', e.change->>'note', e.text), @clip::integer)::text AS text
FROM (
    SELECT * FROM events
    WHERE workspace_id = @workspace_id AND item_id = @item_id
        AND (answer_id <> '' OR type IN ('updated', 'finished')
            AND (actor_kind = 'system' OR actor_id = @sponsor OR actor_kind = 'session' AND starts_with(actor_id, @item_id)))
    ORDER BY seq DESC LIMIT @most::integer
) e
ORDER BY e.seq;

-- name: AnswerQuote :many
SELECT a.id, a.item_id, a.by_name, a.option, a.receipt,
    (CASE WHEN a.id = ANY(@whole::text[]) THEN a.text ELSE left(a.text, @clip::integer) END)::text AS text,
    (i.state->>'title')::text AS title,
    left(i.body, @clip::integer)::text AS question
FROM answers a JOIN items i ON i.workspace_id = a.workspace_id AND i.id = a.item_id
WHERE a.workspace_id = @workspace_id AND a.id = ANY(@ids::text[]);
