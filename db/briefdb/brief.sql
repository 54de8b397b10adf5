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
SELECT id, by_name, receipt, title, question,
    (CASE WHEN id = ANY(@whole::text[]) THEN text ELSE left(text, @clip::integer) END)::text AS text
FROM answers WHERE workspace_id = @workspace_id AND id = ANY(@ids::text[]);
