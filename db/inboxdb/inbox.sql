-- name: ItemRepeats :many
(SELECT id FROM items k WHERE k.workspace_id = @workspace_id AND k.open_key = @open_key AND k.open_key <> '' LIMIT 100)
UNION ALL
(SELECT id FROM items a WHERE a.workspace_id = @workspace_id AND a.ask_print = @ask_print AND a.ask_print <> '' LIMIT 100);

-- name: AskTitles :many
SELECT id, (state->>'title')::text AS title FROM items WHERE workspace_id = @workspace_id AND ask_print <> '' LIMIT 500;

-- A shelf is one project's items of one priority, and its place is its turn in
-- the one order. The shelves are walked in turn until the page is full. The
-- counts say which lanes and owners have rows there, and each is read over an index.
-- name: ItemListLive :many
SELECT shelf.place::bigint, i.entered, i.state
FROM (
    SELECT p.slug, priority, (CASE WHEN priority = 0 THEN 0 ELSE 1::bigint << 40 END) + p.rank::bigint * 4 + priority AS place
    FROM project_ranks p, generate_series(0, 3) AS priority
    WHERE p.workspace_id = @workspace_id AND (@project::text = '' OR p.slug = @project::text)
    ORDER BY place
) shelf
CROSS JOIN LATERAL (
    SELECT l.entered, l.state FROM lane_counts c
    CROSS JOIN LATERAL (
        SELECT entered, state FROM items
        WHERE items.workspace_id = @workspace_id AND items.lane = c.lane AND items.lane <> 'done'
            AND items.project = c.project AND items.owner = c.owner AND items.priority = shelf.priority
            AND entered < CASE WHEN shelf.place = @place::bigint THEN @entered::bigint ELSE 9223372036854775807 END
            AND NOT id = ANY(@moved::text[])
        ORDER BY entered DESC
        LIMIT @most::integer
    ) l
    WHERE c.workspace_id = @workspace_id AND c.lane = ANY(@lanes::text[]) AND c.project = shelf.slug AND c.items > 0
        AND (@owner::text = '' OR c.owner IN ('', @owner::text))
) i
WHERE shelf.place >= @place::bigint
ORDER BY shelf.place, i.entered DESC
LIMIT @most::integer;

-- The team's, one person's with the unowned, or one project's: each over an index of its own.
-- name: ItemListDone :many
SELECT d.entered, d.state FROM (
    (SELECT entered, state FROM items team
    WHERE @project::text = '' AND @owner::text = ''
        AND team.workspace_id = @workspace_id AND team.lane = 'done' AND team.entered < @entered AND NOT team.id = ANY(@moved::text[])
    ORDER BY entered DESC LIMIT @most::integer)
    UNION ALL
    (SELECT own.entered, own.state FROM unnest(ARRAY['', @owner::text]) AS whose
    CROSS JOIN LATERAL (
        SELECT entered, state FROM items mine
        WHERE mine.workspace_id = @workspace_id AND mine.lane = 'done' AND mine.owner = whose
            AND mine.entered < @entered AND NOT mine.id = ANY(@moved::text[])
        ORDER BY entered DESC LIMIT @most::integer
    ) own
    WHERE @project::text = '' AND @owner::text <> '')
    UNION ALL
    (SELECT filed.entered, filed.state FROM lane_counts c
    CROSS JOIN LATERAL (
        SELECT entered, state FROM items f
        WHERE f.workspace_id = @workspace_id AND f.lane = 'done' AND f.project <> '' AND f.project = c.project AND f.owner = c.owner
            AND f.entered < @entered AND NOT f.id = ANY(@moved::text[])
        ORDER BY entered DESC LIMIT @most::integer
    ) filed
    WHERE @project::text <> '' AND c.workspace_id = @workspace_id AND c.lane = 'done' AND c.project = @project::text AND c.items > 0
        AND (@owner::text = '' OR c.owner IN ('', @owner::text)))
) d
ORDER BY d.entered DESC
LIMIT @most::integer;

-- name: LaneCountGet :one
SELECT
    coalesce(sum(items) FILTER (WHERE lane = 'inbox'), 0)::bigint AS inbox,
    coalesce(sum(items) FILTER (WHERE lane = 'working'), 0)::bigint AS working,
    coalesce(sum(items) FILTER (WHERE lane = 'later'), 0)::bigint AS later,
    coalesce(sum(items) FILTER (WHERE lane = 'done'), 0)::bigint AS done
FROM lane_counts
WHERE workspace_id = @workspace_id AND (@project::text = '' OR project = @project::text) AND (@owner::text = '' OR owner IN ('', @owner::text));

-- name: EventSizesAfter :many
SELECT seq, size FROM events
WHERE workspace_id = @workspace_id AND item_id = @item_id AND seq > @seq
ORDER BY seq LIMIT @most::integer;

-- name: EventSizesBefore :many
SELECT seq, size FROM events
WHERE workspace_id = @workspace_id AND item_id = @item_id AND seq < @seq
ORDER BY seq DESC LIMIT @most::integer;

-- name: EventLoad :many
SELECT e.seq, e.type, e.at, e.actor_kind, e.actor_id, e.actor_name, e.answer_id, e.change, e.text
FROM unnest(@seqs::bigint[]) AS wanted
CROSS JOIN LATERAL (SELECT * FROM events WHERE workspace_id = @workspace_id AND seq = wanted LIMIT 1) e;

-- name: EventLoadUndo :many
SELECT seq, change, was FROM events WHERE workspace_id = @workspace_id AND seq = ANY(@seqs::bigint[]);

-- name: AnswerSeq :one
SELECT seq FROM answers WHERE workspace_id = @workspace_id AND item_id = @item_id AND id = @id;

-- name: AnswerSizes :many
SELECT id, due_at, octet_length(text)::integer AS size FROM answers
WHERE workspace_id = @workspace_id AND item_id = @item_id AND seq > @seq AND (@withdrawn::boolean OR receipt <> 'withdrawn')
ORDER BY seq LIMIT @most::integer;
