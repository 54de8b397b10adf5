-- name: FleetVersion :one
SELECT coalesce((SELECT version FROM fleets WHERE workspace_id = @workspace_id), 0)::bigint AS version, clock_timestamp()::timestamptz AS now;

-- name: FleetSettings :one
SELECT (SELECT f.caps FROM fleets f WHERE f.workspace_id = @workspace_id) AS caps,
    EXISTS (SELECT FROM grants g WHERE g.workspace_id = @workspace_id) AS equipped;

-- name: ConnectorListGranted :many
SELECT e.about, array_agg(g.agent)::text[] AS agents
FROM equipment e JOIN grants g ON (g.workspace_id, g.kind, g.name) = (e.workspace_id, e.kind, e.name)
WHERE e.workspace_id = @workspace_id AND e.kind = 'connector'
GROUP BY e.workspace_id, e.kind, e.name ORDER BY e.name;

-- name: FleetAdvance :exec
INSERT INTO fleets (workspace_id, version) VALUES (@workspace_id, 1)
ON CONFLICT (workspace_id) DO UPDATE SET version = fleets.version + 1;

-- name: FleetSetCaps :exec
INSERT INTO fleets (workspace_id, caps) VALUES (@workspace_id, @caps)
ON CONFLICT (workspace_id) DO UPDATE SET caps = excluded.caps;

-- name: FleetCountSessions :exec
INSERT INTO fleets (workspace_id, counted_from, sessions) VALUES (@workspace_id, @midnight, @sessions)
ON CONFLICT (workspace_id) DO UPDATE SET
    sessions = excluded.sessions + CASE WHEN fleets.counted_from < excluded.counted_from THEN 0 ELSE fleets.sessions END,
    counted_from = greatest(fleets.counted_from, excluded.counted_from);

-- name: FleetCountAfresh :exec
UPDATE fleets SET counted_from = @now, sessions = 0 WHERE workspace_id = @workspace_id;

-- The workspaces in which a notice or the daily cap could be due or over. Idle workers alone don't make one so.
-- name: FleetListBusy :many
SELECT w.id FROM workspaces w
WHERE NOT w.archived AND (
    w.id IN (
        SELECT workspace_id FROM fleets WHERE swept <> version
        UNION ALL SELECT workspace_id FROM workers WHERE online_until > 'epoch' AND online_until <= now()
        UNION ALL SELECT workspace_id FROM holds
        UNION ALL SELECT workspace_id FROM notices
        UNION ALL SELECT workspace_id FROM agreed_versions WHERE used AND latest <> ''
        UNION ALL SELECT workspace_id FROM sessions WHERE state = 'running'
        UNION ALL SELECT workspace_id FROM sessions WHERE ended_at > now() - interval '1 minute' AND NOT log_expired
    )
    OR (SELECT true FROM items WHERE workspace_id = w.id AND errand ORDER BY born LIMIT 1)
    OR (SELECT true FROM items WHERE workspace_id = w.id AND queued ORDER BY project LIMIT 1)
);

-- name: FleetMarkSwept :exec
UPDATE fleets SET swept = @version WHERE workspace_id = @workspace_id AND swept <> @version;

-- name: FleetLock :exec
SELECT pg_advisory_xact_lock(hashtextextended('fleet ' || @workspace_id::text, 0));

-- name: HoldList :many
SELECT kind, subject, since, until, detail FROM holds WHERE workspace_id = @workspace_id ORDER BY kind, subject;

-- name: HoldPut :exec
INSERT INTO holds (workspace_id, kind, subject, until, detail) VALUES (@workspace_id, @kind, @subject, @until, @detail)
ON CONFLICT (workspace_id, kind, subject) DO UPDATE SET until = greatest(holds.until, excluded.until);

-- name: HoldDelete :exec
DELETE FROM holds WHERE workspace_id = @workspace_id AND kind = @kind AND subject = @subject;

-- name: HoldDeleteSetups :exec
DELETE FROM holds WHERE workspace_id = @workspace_id AND kind = 'setup' AND starts_with(subject, @project::text || ' ');

-- name: HoldDeleteOver :execrows
DELETE FROM holds WHERE workspace_id = @workspace_id AND until <= now();

-- name: WorkerList :many
SELECT w.id, t.name, t.person_id AS owner, t.shared, w.runtimes, w.seen_at, w.online_until, w.status, w.mode,
    (w.reported_at > 'epoch')::boolean AS reports
FROM workers w JOIN tokens t ON t.id = w.id
WHERE w.workspace_id = @workspace_id
ORDER BY t.created_at;

-- A worker that has lately sent a status is online by that alone. It tells whether anything has changed.
-- name: WorkerTouch :many
WITH old AS (SELECT runtimes, online_until FROM workers WHERE workers.id = @id)
INSERT INTO workers AS w (id, workspace_id, runtimes, seen_at, online_until)
SELECT t.id, @workspace_id::text, coalesce(@runtimes::text[], '{}'), now(), now() + sqlc.arg(online_ms)::bigint * interval '1 millisecond'
FROM tokens t WHERE t.id = @id FOR KEY SHARE
ON CONFLICT (id) DO UPDATE SET seen_at = now(), runtimes = coalesce(@runtimes::text[], w.runtimes),
    online_until = CASE WHEN w.reported_at > now() - (excluded.online_until - now()) THEN w.online_until ELSE excluded.online_until END
RETURNING NOT EXISTS (SELECT FROM old WHERE old.runtimes = w.runtimes AND old.online_until > now()) AS changed;

-- name: WorkerReport :exec
INSERT INTO workers (id, workspace_id, runtimes, status, seen_at, reported_at, online_until)
SELECT t.id, @workspace_id::text, @runtimes::text[], @status::json, now(), now(), @online_until::timestamptz
FROM tokens t WHERE t.id = @id FOR KEY SHARE
ON CONFLICT (id) DO UPDATE SET
    runtimes = excluded.runtimes, status = excluded.status, seen_at = now(), reported_at = now(), online_until = excluded.online_until;

-- It gives no row unless the worker is online with this very status.
-- name: WorkerRenew :one
UPDATE workers w SET seen_at = now(), reported_at = now(), online_until = now() + sqlc.arg(online_ms)::bigint * interval '1 millisecond'
WHERE w.workspace_id = @workspace_id AND w.id = @id AND w.online_until > now() AND w.reported_at > 'epoch'
    AND w.status::text = @status::text AND w.runtimes = @runtimes::text[]
RETURNING coalesce((SELECT f.version FROM fleets f WHERE f.workspace_id = w.workspace_id), 0)::bigint AS version, now()::timestamptz AS now;

-- name: WorkerSetMode :exec
UPDATE workers SET mode = @mode WHERE workspace_id = @workspace_id AND id = @id;

-- name: WorkerMarkGone :execrows
UPDATE workers SET online_until = 'epoch' WHERE workspace_id = @workspace_id AND online_until > 'epoch' AND online_until <= now();

-- name: SessionListRunning :many
WITH running AS MATERIALIZED (SELECT workspace_id, item_id, worker_id FROM sessions WHERE state = 'running')
SELECT item_id, worker_id FROM running WHERE running.workspace_id = @workspace_id::text;

-- name: ConsentList :many
SELECT worker_id, project, digest FROM consents WHERE workspace_id = @workspace_id AND digest <> '' ORDER BY project;

-- name: ConsentPut :exec
INSERT INTO consents (workspace_id, worker_id, project, digest)
SELECT w.workspace_id, w.id, @project::text, @digest::text FROM workers w WHERE w.workspace_id = @workspace_id AND w.id = @worker_id FOR KEY SHARE
ON CONFLICT (worker_id, project) DO UPDATE SET digest = excluded.digest;

-- name: ProjectSetups :many
SELECT slug, repo, base, runtime, labels, archived, setup, "check", preview FROM projects WHERE workspace_id = @workspace_id ORDER BY rank;

-- name: UsageToday :one
SELECT coalesce(sum(minutes), 0)::float8 AS minutes, count(*) AS sessions,
    coalesce(sum(tokens), 0)::bigint AS tokens, coalesce(sum(cost), 0)::float8 AS cost
FROM session_usage u
WHERE u.workspace_id = @workspace_id AND started_at > 'epoch'
    AND started_at >= greatest(@midnight::timestamptz, (SELECT counted_from FROM fleets f WHERE f.workspace_id = @workspace_id));

-- name: UsageByDay :many
SELECT to_char(u.started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')::text AS day, u.project,
    sum(minutes)::float8 AS minutes, count(*) AS sessions,
    coalesce(sum(tokens), 0)::bigint AS tokens, coalesce(sum(cost), 0)::float8 AS cost,
    (count(*) - count(tokens))::bigint AS no_tokens, (count(*) - count(cost))::bigint AS no_cost
FROM session_usage u
WHERE u.workspace_id = @workspace_id AND u.started_at > 'epoch' AND u.started_at >= @since
GROUP BY 1, 2 ORDER BY 1, 2;

-- A notice is agreed to once its row has a pick of the first option that is past its hold.
-- name: NoticeList :many
SELECT key, since, item_id, EXISTS (
    SELECT FROM answers a
    WHERE a.workspace_id = n.workspace_id AND a.item_id = n.item_id AND a.due_at <= now() AND a.receipt <> 'withdrawn' AND a.option = 1
) AS agreed
FROM notices n WHERE n.workspace_id = @workspace_id;

-- name: NoticePut :exec
INSERT INTO notices (workspace_id, key, item_id) VALUES (@workspace_id, @key, @item_id)
ON CONFLICT (workspace_id, key) DO UPDATE SET item_id = excluded.item_id;

-- name: NoticeDelete :exec
DELETE FROM notices WHERE workspace_id = @workspace_id AND key = @key;
