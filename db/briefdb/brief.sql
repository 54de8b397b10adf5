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

-- The workspace's own guide, and the latest notes and decisions of the workspace and of
-- a project. It is one statement because a claim waits for it.
-- Sizes come through sub-selects, which hide them from the planner, so that it plans once and not for each claim.
-- name: Background :many
SELECT 'guide'::text AS kind, ''::text AS id, ''::text AS item_id, ''::text AS title, ''::text AS summary, s.guide AS text, ''::text AS by_name, now()::timestamptz AS at
FROM settings s WHERE s.workspace_id = @workspace_id
UNION ALL
SELECT n.state, n.id, n.task, n.title, '', n.text, n.by_name, n.at
FROM unnest((SELECT @scopes::text[])) scope, unnest('{confirmed,proposed}'::text[]) wanted, LATERAL (
    SELECT state, id, task, title, left(text, @clip::integer) AS text, by_name, at FROM notes
    WHERE notes.workspace_id = @workspace_id AND state = wanted AND project = scope
    ORDER BY at DESC LIMIT (SELECT @notes::integer)
) n
UNION ALL
SELECT 'decision', l.id, l.item_id, l.title, l.summary, l.text, l.by_name, l.at
FROM unnest((SELECT @scopes::text[])) scope, LATERAL (
    SELECT a.id, a.item_id, d.title, d.summary, left(a.text, @clip::integer) AS text, a.by_name, a.at
    FROM decisions d
    CROSS JOIN LATERAL (SELECT * FROM standing_answers t WHERE t.workspace_id = d.workspace_id AND t.id = d.answer_id LIMIT 1) a
    WHERE d.workspace_id = @workspace_id AND d.project = scope
    ORDER BY d.seq DESC LIMIT (SELECT @decisions::integer)
) l
ORDER BY at DESC;
