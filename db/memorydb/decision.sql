-- name: DecisionInsert :exec
INSERT INTO decisions (workspace_id, seq, answer_id, project, title, summary, words)
VALUES (@workspace_id, @seq, @answer_id, @project, @title, @summary, @words);

-- The latest that match, from no further back than a window. Only one of the two branches runs.
-- name: DecisionsLatest :many
SELECT d.seq, a.id, a.item_id, d.project, d.title, d.summary, left(a.text, @clip::integer)::text AS text, a.option, a.by_name, a.at
FROM (
    (SELECT * FROM decisions e
    WHERE @project::text = '' AND e.workspace_id = @workspace_id AND e.seq > 0 AND e.seq < @before
    ORDER BY e.seq DESC LIMIT sqlc.arg('window')::bigint)
    UNION ALL
    (SELECT * FROM decisions p
    WHERE @project::text <> '' AND p.workspace_id = @workspace_id AND p.project = @project::text AND p.seq < @before
    ORDER BY p.seq DESC LIMIT sqlc.arg('window')::bigint)
) d
CROSS JOIN LATERAL (SELECT * FROM standing_answers s WHERE s.workspace_id = @workspace_id AND s.id = d.answer_id LIMIT 1) a
WHERE d.words LIKE ALL(@patterns::text[])
ORDER BY d.seq DESC
LIMIT @most::integer;

-- The matches are gathered first, so that no plan walks all decisions in order for a rare word.
-- name: DecisionsIndexed :many
WITH matches AS MATERIALIZED (
    SELECT workspace_id, seq, answer_id, project, title, summary FROM decisions
    WHERE decision_lexemes(workspace_id, words) @@ (@lexemes::text)::tsquery
)
SELECT d.seq, a.id, a.item_id, d.project, d.title, d.summary, left(a.text, @clip::integer)::text AS text, a.option, a.by_name, a.at
FROM (
    SELECT * FROM matches m
    WHERE m.workspace_id = @workspace_id::text AND m.seq < @before::bigint AND @project::text IN ('', m.project)
    ORDER BY m.seq DESC
) d
CROSS JOIN LATERAL (SELECT * FROM standing_answers s WHERE s.workspace_id = d.workspace_id AND s.id = d.answer_id LIMIT 1) a
ORDER BY d.seq DESC
LIMIT @most::integer;

-- name: DecisionsOn :many
SELECT a.id, a.text, a.question, d.title
FROM answers a JOIN decisions d ON d.workspace_id = a.workspace_id AND d.answer_id = a.id
WHERE a.workspace_id = @workspace_id AND a.item_id = @item_id;

-- name: DecisionRewrite :exec
UPDATE decisions SET title = @title, summary = '', words = @words WHERE workspace_id = @workspace_id AND answer_id = @answer_id;
