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

-- What each of some steps has to pass on. A result counts only if a session wrote it.
-- name: StepResults :many
SELECT i.state, coalesce((
    SELECT e.change->>'result' FROM events e
    WHERE e.workspace_id = i.workspace_id AND e.item_id = i.id AND e.actor_kind = 'session' AND e.change->'result' IS NOT NULL
        AND starts_with(e.actor_id, i.id)
    ORDER BY e.seq DESC LIMIT 1
), '')::text AS result
FROM items i WHERE i.workspace_id = @workspace_id AND i.id = ANY(@ids::text[])
ORDER BY i.born;
