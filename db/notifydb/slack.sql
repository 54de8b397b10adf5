-- name: SlackAppGet :one
SELECT sealed FROM slack_apps WHERE workspace_id = @workspace_id;

-- name: SlackAppStore :exec
INSERT INTO slack_apps (workspace_id, sealed, set_by) VALUES (@workspace_id, @sealed, @set_by)
ON CONFLICT (workspace_id) DO UPDATE SET sealed = excluded.sealed, set_by = excluded.set_by;

-- name: SlackAppDelete :exec
WITH links AS (DELETE FROM channels WHERE channels.workspace_id = @workspace_id AND kind = 'slack')
DELETE FROM slack_apps WHERE slack_apps.workspace_id = @workspace_id;

-- name: SlackMessageStore :exec
INSERT INTO slack_messages (workspace_id, chat, ts, channel_id, items, more, drawn)
VALUES (@workspace_id, @chat, @ts, @channel_id, @items, @more, @drawn) ON CONFLICT DO NOTHING;

-- name: SlackMessageGet :one
SELECT channel_id, items, more, drawn FROM slack_messages WHERE workspace_id = @workspace_id AND chat = @chat AND ts = @ts;

-- name: SlackMessageShowing :many
SELECT chat, ts FROM slack_messages WHERE workspace_id = @workspace_id AND items && @changed::text[];

-- name: SlackMessageDrawn :exec
UPDATE slack_messages SET drawn = @drawn WHERE workspace_id = @workspace_id AND chat = @chat AND ts = @ts;

-- name: SlackMessagePrune :execrows
DELETE FROM slack_messages WHERE ctid = ANY(ARRAY(
    SELECT o.ctid FROM slack_messages o WHERE o.created_at < now() - make_interval(days => @days::integer) LIMIT 1000 FOR UPDATE SKIP LOCKED));
