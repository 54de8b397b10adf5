-- name: IndexLags :many
SELECT h.workspace_id, h.seq, coalesce(s.seq, 0)::bigint AS indexed
FROM heads h LEFT JOIN search_heads s USING (workspace_id)
WHERE h.seq > coalesce(s.seq, 0);

-- name: IndexLag :one
SELECT h.seq, coalesce(s.seq, 0)::bigint AS indexed FROM heads h LEFT JOIN search_heads s USING (workspace_id)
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

-- A thread that has moved, with no new words, comes with a sequence of 0.
-- name: WordsAdd :exec
INSERT INTO search_words (workspace_id, item_id, seq, words, tags)
SELECT @workspace_id, batch.item_id, batch.seq, array_to_tsvector(string_to_array(batch.words, ' ')),
    array_to_tsvector(ARRAY[@mark::text || 'l' || i.lane, @mark::text || 'p' || i.project, @mark::text || 'o' || i.owner,
        @mark::text || 'e' || (coalesce(nullif(batch.seq, 0),
            (SELECT s.seq FROM search_words s WHERE s.workspace_id = @workspace_id AND s.item_id = batch.item_id), 0) / @era::bigint)::text])
FROM (SELECT unnest(@item_id::text[]) AS item_id, unnest(@seq::bigint[]) AS seq, unnest(@words::text[]) AS words) batch
CROSS JOIN LATERAL (SELECT lane, project, owner FROM items WHERE items.workspace_id = @workspace_id AND id = batch.item_id LIMIT 1) i
ON CONFLICT (workspace_id, item_id) DO UPDATE SET
    seq = greatest(search_words.seq, excluded.seq), tags = excluded.tags,
    words = CASE WHEN length(search_words.words) < @most::integer THEN search_words.words || excluded.words ELSE search_words.words END;

-- The terms that many of the latest threads match.
-- name: WordsCommon :many
WITH latest AS MATERIALIZED (SELECT words FROM search_words WHERE workspace_id = @workspace_id ORDER BY seq DESC LIMIT 200)
SELECT term::text FROM unnest(@terms::text[]) AS term, LATERAL (SELECT term::tsquery AS query OFFSET 0) t
WHERE (SELECT count(*) FROM latest WHERE words @@ t.query) >= 10;

-- name: ItemCount :one
SELECT coalesce(sum(items), 0)::bigint FROM lane_counts
WHERE workspace_id = @workspace_id AND @lane::text IN ('', lane) AND @project::text IN ('', project) AND (@owner::text = '' OR owner IN ('', @owner::text));

-- It reads either the latest threads, or those that the index gives for the tags and the lookup.
-- The match is spelled as a function where it must not use the index.
-- name: WordsFind :many
WITH indexed AS MATERIALIZED (
    SELECT w.workspace_id, w.item_id, w.seq FROM search_words w
    WHERE @indexed::boolean AND (@lookup::text = '' OR w.words @@ (nullif(@lookup::text, ''))::tsquery)
        AND (@tags::text = '' OR w.tags @@ (nullif(@tags::text, ''))::tsquery)
        AND (@lookup::text = @query::text OR ts_match_vq(w.words, (@query::text)::tsquery))
)
SELECT s.seq, i.state
FROM (
    SELECT l.item_id, l.seq FROM (
        SELECT item_id, seq, words, tags FROM search_words
        WHERE search_words.workspace_id = @workspace_id AND search_words.seq < @before
        ORDER BY seq DESC LIMIT 1000
    ) l
    WHERE NOT @indexed::boolean AND l.words @@ (SELECT (@query::text)::tsquery)
        AND (@tags::text = '' OR l.tags @@ (SELECT (nullif(@tags::text, ''))::tsquery))
    UNION ALL
    SELECT x.item_id, x.seq FROM indexed x WHERE x.workspace_id = @workspace_id AND x.seq < @before
    ORDER BY seq DESC
) s
CROSS JOIN LATERAL (
    SELECT state FROM items
    WHERE items.workspace_id = @workspace_id AND id = s.item_id
        AND (@lane::text = '' OR lane = @lane::text) AND (@project::text = '' OR project = @project::text)
        AND (@owner::text = '' OR owner IN ('', @owner::text))
    LIMIT 1
) i
ORDER BY s.seq DESC
LIMIT @most::integer;
