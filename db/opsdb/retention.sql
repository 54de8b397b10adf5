-- Each statement is one short step. It passes over rows that are locked, so it
-- waits for no writer and no other replica, and it locks no item and no head.

-- A log leaves one line behind, which says what became of it.
-- name: LogExpire :execrows
WITH old AS (
    SELECT s.workspace_id, s.item_id, s.epoch FROM sessions s
    WHERE NOT s.log_expired AND s.ended_at < now() - make_interval(days => @days::integer)
        AND at_rest(s.workspace_id, s.item_id, @days::integer)
    ORDER BY s.ended_at LIMIT 10 FOR NO KEY UPDATE SKIP LOCKED
), lines AS (
    DELETE FROM log_lines l USING old
    WHERE (l.workspace_id, l.item_id, l.epoch) = (old.workspace_id, old.item_id, old.epoch) AND l.n > 0
), marker AS (
    INSERT INTO log_lines (workspace_id, item_id, epoch, n, line) SELECT workspace_id, item_id, epoch, 0, @marker::text FROM old
    ON CONFLICT (workspace_id, item_id, epoch, n) DO UPDATE SET line = excluded.line
)
UPDATE sessions s SET log_expired = true, log_room = 0 FROM old
WHERE (s.workspace_id, s.item_id, s.epoch) = (old.workspace_id, old.item_id, old.epoch);

-- It leaves the bytes, as those of an upload that has no task, to CheckpointDeleteLoose.
-- name: CheckpointExpire :execrows
WITH old AS (
    SELECT c.workspace_id, c.item_id FROM checkpoints c
    WHERE c.item_id IS NOT NULL AND c.at < now() - make_interval(days => @days::integer)
        AND at_rest(c.workspace_id, c.item_id, @days::integer)
    ORDER BY c.at LIMIT 1 FOR UPDATE SKIP LOCKED
), loosed AS (
    UPDATE checkpoints c SET item_id = NULL, kept_for = NULL FROM old
    WHERE c.workspace_id = old.workspace_id AND (c.item_id = old.item_id OR c.kept_for = old.item_id)
), changes AS (
    DELETE FROM diffs d USING old WHERE d.workspace_id = old.workspace_id AND d.item_id = old.item_id
), looks AS (
    DELETE FROM diff_looks l USING old WHERE l.workspace_id = old.workspace_id AND l.item_id = old.item_id
)
INSERT INTO expired_work (workspace_id, item_id) SELECT workspace_id, item_id FROM old
ON CONFLICT (workspace_id, item_id) DO UPDATE SET at = now();

-- name: CheckpointDeleteLoose :execrows
DELETE FROM checkpoints WHERE ctid = ANY(ARRAY(
    SELECT o.ctid FROM checkpoints o WHERE item_id IS NULL AND kept_for IS NULL AND at < now() - interval '1 hour'
    LIMIT 1 FOR UPDATE SKIP LOCKED));

-- name: PayloadExpire :execrows
UPDATE hook_deliveries SET payload = '', expired = true WHERE ctid = ANY(ARRAY(
    SELECT o.ctid FROM hook_deliveries o WHERE NOT expired AND at < now() - make_interval(days => @days::integer)
    LIMIT 20 FOR UPDATE SKIP LOCKED));

-- name: DeliveryDeleteOld :execrows
DELETE FROM deliveries WHERE ctid = ANY(ARRAY(
    SELECT o.ctid FROM deliveries o WHERE state NOT IN ('waiting', 'sending') AND created_at < now() - make_interval(days => @days::integer)
    LIMIT 1000 FOR UPDATE SKIP LOCKED));

-- A snooze that is over goes even if mentions are kept for ever.
-- name: MarkDeleteOld :execrows
DELETE FROM marks WHERE ctid = ANY(ARRAY(
    SELECT m.ctid FROM marks m WHERE m.snoozed_until <= now() AND (NOT m.mentioned OR @days::integer > 0 AND at_rest(m.workspace_id, m.item_id, @days::integer))
    LIMIT 1000 FOR UPDATE SKIP LOCKED));

-- name: ReplyDeleteOld :execrows
DELETE FROM replies WHERE ctid = ANY(ARRAY(
    SELECT o.ctid FROM replies o WHERE at < now() - make_interval(secs => @seconds::float8)
    LIMIT 2000 FOR UPDATE SKIP LOCKED));
