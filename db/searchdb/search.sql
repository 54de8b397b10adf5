-- name: IndexLags :many
SELECT h.workspace_id, h.seq, coalesce(s.seq, 0)::bigint AS indexed
FROM heads h LEFT JOIN search_heads s USING (workspace_id)
WHERE h.seq > coalesce(s.seq, 0);

-- name: IndexLag :one
SELECT (h.seq - coalesce(s.seq, 0))::bigint FROM heads h LEFT JOIN search_heads s USING (workspace_id)
WHERE h.workspace_id = @workspace_id;

-- name: IndexLock :one
INSERT INTO search_heads (workspace_id, seq) VALUES (@workspace_id, 0)
ON CONFLICT (workspace_id) DO UPDATE SET seq = search_heads.seq
RETURNING seq;

-- name: IndexAdvance :exec
UPDATE search_heads SET seq = @seq WHERE workspace_id = @workspace_id;

-- A run of events that ends at the one which passes the budget in bytes.
-- name: EventTexts :many
SELECT e.seq, e.item_id, e.type, e.change, e.text, coalesce((SELECT text FROM answers a WHERE a.workspace_id = @workspace_id AND a.id = e.answer_id), '')::text AS answer
FROM (
    SELECT seq, item_id, type, change, text, answer_id, sum(size) OVER (ORDER BY seq) - size AS used
    FROM events WHERE events.workspace_id = @workspace_id AND events.seq > @after AND events.seq <= @last
) e
WHERE e.used < @budget::bigint
ORDER BY e.seq;

-- name: ThreadTexts :many
SELECT e.seq, e.item_id, e.type, e.change, e.text, coalesce(a.text, '')::text AS answer
FROM events e LEFT JOIN answers a ON a.workspace_id = e.workspace_id AND a.id = e.answer_id
WHERE e.workspace_id = @workspace_id AND e.item_id = @item_id
ORDER BY e.seq;

-- name: WordsDelete :exec
DELETE FROM search_words WHERE workspace_id = @workspace_id AND item_id = @item_id;

-- name: WordsAdd :exec
INSERT INTO search_words (workspace_id, item_id, seq, words)
SELECT @workspace_id, item_id, seq, array_to_tsvector(string_to_array(words, ' '))
FROM (SELECT unnest(@item_id::text[]) AS item_id, unnest(@seq::bigint[]) AS seq, unnest(@words::text[]) AS words) batch
ON CONFLICT (workspace_id, item_id) DO UPDATE SET
    seq = excluded.seq,
    words = CASE WHEN length(search_words.words) < @most::integer THEN search_words.words || excluded.words ELSE search_words.words END;

-- It reads either the latest threads, or those that the index gives.
-- name: WordsFind :many
SELECT s.seq, i.state
FROM (
    SELECT l.item_id, l.seq FROM (
        SELECT item_id, seq, words FROM search_words
        WHERE search_words.workspace_id = @workspace_id AND search_words.seq < @before
        ORDER BY seq DESC LIMIT 1000
    ) l
    WHERE NOT @indexed::boolean AND l.words @@ (SELECT (@query::text)::tsquery)
    UNION ALL
    SELECT w.item_id, w.seq FROM search_words w
    WHERE @indexed::boolean AND w.workspace_id = @workspace_id AND w.words @@ (@query::text)::tsquery
    ORDER BY seq DESC
) s
CROSS JOIN LATERAL (
    SELECT state FROM items
    WHERE items.workspace_id = @workspace_id AND id = s.item_id AND s.seq < @before
        AND (@lane::text = '' OR lane = @lane::text) AND (@project::text = '' OR project = @project::text)
        AND (@owner::text = '' OR owner IN ('', @owner::text))
    LIMIT 1
) i
ORDER BY s.seq DESC
LIMIT @most::integer;
