-- name: ScheduleStore :exec
INSERT INTO schedules (workspace_id, name, timing, zone, agent, workflow, project, input, paused, creator, sponsor, next_at, turn, last_item, log)
VALUES (@workspace_id, @name, @timing, @zone, nullif(@agent::text, ''), nullif(@workflow::text, ''), @project, @input, @paused,
    @creator, @sponsor, @next_at, @turn, @last_item, @log)
ON CONFLICT (workspace_id, name) DO UPDATE SET
    timing = excluded.timing, zone = excluded.zone, agent = excluded.agent, workflow = excluded.workflow,
    project = excluded.project, input = excluded.input, paused = excluded.paused, sponsor = excluded.sponsor,
    next_at = excluded.next_at, turn = excluded.turn, last_item = excluded.last_item, log = excluded.log;

-- With no name, it gives them all.
-- name: ScheduleList :many
SELECT s.name, s.timing, s.zone, coalesce(s.agent, '') AS agent, coalesce(s.workflow, '') AS workflow, s.project, s.input, s.paused,
    s.creator, s.sponsor, s.next_at, s.turn, s.last_item, s.log, coalesce(m.role, '') AS sponsor_role, w.archived
FROM schedules s
JOIN workspaces w ON w.id = s.workspace_id
LEFT JOIN members m ON m.workspace_id = s.workspace_id AND m.person_id = s.sponsor
WHERE s.workspace_id = @workspace_id AND @name::text IN ('', s.name)
ORDER BY s.name;

-- name: ScheduleCount :one
SELECT count(*) FROM schedules WHERE workspace_id = @workspace_id;

-- name: ScheduleDelete :exec
DELETE FROM schedules WHERE workspace_id = @workspace_id AND name = @name;
