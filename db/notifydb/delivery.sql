-- Gives each new delivery, or the one that already waits for its channel, which it locks.
-- name: DeliveryOpen :many
INSERT INTO deliveries (workspace_id, id, channel_id, person_id, kind, address, test, state)
SELECT c.workspace_id, d.id, c.id, coalesce(c.person_id, ''), c.kind, c.address, @test::boolean, d.state
FROM (SELECT unnest(@id::text[]) AS id, unnest(@channel_id::text[]) AS channel_id, unnest(@state::text[]) AS state) d
JOIN channels c ON c.workspace_id = @workspace_id AND c.id = d.channel_id
ON CONFLICT (workspace_id, channel_id) WHERE state = 'waiting' DO UPDATE SET state = 'waiting'
RETURNING id, channel_id;

-- name: DeliveryAddItems :exec
INSERT INTO delivery_items (workspace_id, delivery_id, item_id, reason, entered)
SELECT @workspace_id::text, unnest(@delivery_id::text[]), unnest(@item_id::text[]), unnest(@reason::text[]), unnest(@entered::bigint[])
ON CONFLICT DO NOTHING;

-- name: DeliveryGet :one
SELECT * FROM deliveries WHERE workspace_id = @workspace_id AND id = @id;

-- name: DeliveryMark :exec
UPDATE deliveries SET state = @state, attempts = @attempts, detail = @detail WHERE workspace_id = @workspace_id AND id = @id;

-- The rows of a delivery that are still in the inbox that they entered, the most pressing first.
-- A webhook has no person, and is told whatever has become of its row.
-- name: DeliveryItems :many
SELECT item_id, reason, count(*) OVER () AS total FROM (
    SELECT DISTINCT ON (d.item_id) d.item_id, d.reason, i.priority, i.entered
    FROM delivery_items d
    JOIN items i ON i.workspace_id = d.workspace_id AND i.id = d.item_id
    LEFT JOIN marks m ON m.workspace_id = d.workspace_id AND m.item_id = d.item_id AND m.person_id = @person_id::text
    WHERE d.workspace_id = @workspace_id AND d.delivery_id = @delivery_id
        AND (m.snoozed_until > now() AND m.snoozed_entry = i.entered) IS NOT TRUE
        AND CASE WHEN @person_id::text = '' THEN true WHEN d.reason = 'mentioned' THEN m.mentioned
            ELSE i.entered = d.entered AND i.owner IN ('', @person_id::text) END
    ORDER BY d.item_id, d.reason DESC
) live
ORDER BY priority, entered LIMIT @most::integer;

-- name: DeliveryList :many
SELECT sqlc.embed(d), ARRAY(
    SELECT DISTINCT item_id FROM delivery_items i WHERE i.workspace_id = d.workspace_id AND i.delivery_id = d.id LIMIT 20
)::text[] AS items
FROM deliveries d WHERE d.workspace_id = @workspace_id AND d.person_id = ANY(@people::text[])
ORDER BY d.created_at DESC LIMIT @most::integer;

-- name: DeliveryCountTests :one
SELECT count(*) FROM deliveries
WHERE workspace_id = @workspace_id AND person_id = @person_id AND test AND created_at > now() - interval '1 minute';

-- name: DeliveryExpire :exec
UPDATE deliveries SET state = 'failed', detail = 'It could not be sent in time.'
WHERE state IN ('waiting', 'sending') AND created_at < now() - make_interval(days => @days::integer);

-- name: DeliveryPrune :execrows
DELETE FROM deliveries WHERE (workspace_id, id) IN (
    SELECT workspace_id, id FROM (
        SELECT workspace_id, id, row_number() OVER (PARTITION BY workspace_id, person_id ORDER BY created_at DESC) AS n
        FROM deliveries WHERE state NOT IN ('waiting', 'sending')
    ) ended WHERE n > @most::integer LIMIT 5000
);
