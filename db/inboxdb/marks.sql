-- A snooze holds until its time, or until the item enters a lane anew.
-- name: MarkList :many
SELECT i.state, p.rank, m.mentioned, m.snoozed_until,
    (m.snoozed_until > now() AND m.snoozed_entry = i.entered)::boolean AS snoozed
FROM marks m
JOIN items i ON i.workspace_id = m.workspace_id AND i.id = m.item_id
JOIN project_ranks p ON p.workspace_id = m.workspace_id AND p.slug = i.project
WHERE m.workspace_id = @workspace_id AND m.person_id = @person_id AND (@item_id::text = '' OR m.item_id = @item_id::text)
    AND (m.mentioned OR m.snoozed_until > now() AND m.snoozed_entry = i.entered)
LIMIT @most::integer;

-- name: MarkStore :exec
INSERT INTO marks (workspace_id, person_id, item_id, mentioned, snoozed_until, snoozed_entry)
VALUES (@workspace_id, @person_id, @item_id, @mentioned, @snoozed_until, @snoozed_entry)
ON CONFLICT (workspace_id, person_id, item_id) DO UPDATE SET
    mentioned = excluded.mentioned, snoozed_until = excluded.snoozed_until, snoozed_entry = excluded.snoozed_entry;

-- name: MarkMention :exec
INSERT INTO marks (workspace_id, person_id, item_id, mentioned, snoozed_until, snoozed_entry)
SELECT workspace_id, person_id, @item_id::text, true, 'epoch', 0 FROM members
WHERE members.workspace_id = @workspace_id AND person_id = ANY(@people::text[])
ON CONFLICT (workspace_id, person_id, item_id) DO UPDATE SET mentioned = true, snoozed_until = 'epoch';

-- name: MarkUnmention :exec
UPDATE marks SET mentioned = false WHERE workspace_id = @workspace_id AND person_id = @person_id AND item_id = @item_id AND mentioned;

-- name: MarkDeleteSpent :exec
DELETE FROM marks WHERE workspace_id = @workspace_id AND person_id = @person_id AND NOT mentioned AND snoozed_until <= now();

-- An unverified email answers to a name only if no verified one does.
-- name: MemberNamed :many
SELECT DISTINCT person_id FROM (
    SELECT m.person_id, rank() OVER (PARTITION BY wanted ORDER BY p.verified DESC) AS claim
    FROM members m
    JOIN people p ON p.id = m.person_id
    JOIN unnest(@names::text[]) AS wanted ON wanted IN (lower(p.email), lower(split_part(p.email, '@', 1)))
    WHERE m.workspace_id = @workspace_id
) named WHERE claim = 1;

-- Those of the people who are members, and whether their own machine might be asked to run their tasks.
-- name: MemberHosts :many
SELECT person_id, host FROM hosts WHERE workspace_id = @workspace_id AND person_id = ANY(@people::text[]);
