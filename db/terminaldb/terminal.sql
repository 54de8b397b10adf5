-- name: TerminalStore :one
-- A report older than the stored one, or by a token that has just ended, gives no row. The folder stays the one that the session began in.
INSERT INTO terminals AS t (workspace_id, person_id, id, token_id, runtime, folder, state, ended, reported_at, expires_at)
SELECT @workspace_id::text, @person_id::text, @id::text, tokens.id, @runtime::text, @folder::text, @state::text, @ended::boolean,
    @reported_at::timestamptz, now() + make_interval(secs => @seconds::float8)
FROM tokens WHERE tokens.id = @token_id FOR KEY SHARE
ON CONFLICT (workspace_id, person_id, id) DO UPDATE SET
    token_id = excluded.token_id, state = excluded.state, ended = excluded.ended,
    reported_at = excluded.reported_at, expires_at = excluded.expires_at,
    folder = CASE WHEN t.ended THEN excluded.folder ELSE t.folder END,
    changed_at = CASE WHEN (t.state, t.ended) = (excluded.state, excluded.ended) THEN t.changed_at ELSE now() END
WHERE t.reported_at < excluded.reported_at
RETURNING (changed_at = now())::boolean AS changed;

-- name: TerminalTrim :exec
-- Ended sessions are counted apart, so that a run of short ones pushes out no open one.
DELETE FROM terminals t USING (
    SELECT own.id, row_number() OVER (PARTITION BY own.ended ORDER BY own.changed_at DESC) AS place
    FROM terminals own WHERE own.workspace_id = @workspace_id AND own.person_id = @person_id
) ranked
WHERE t.workspace_id = @workspace_id AND t.person_id = @person_id AND t.id = ranked.id AND ranked.place > @most::int;

-- name: TerminalList :many
SELECT t.id, t.runtime, t.folder, t.state, t.changed_at, tokens.name
FROM terminals t JOIN tokens ON tokens.id = t.token_id
WHERE t.workspace_id = @workspace_id AND t.person_id = @person_id AND NOT t.ended AND t.expires_at > now()
ORDER BY array_position(ARRAY['waiting', 'finished', 'working'], t.state), t.changed_at DESC;

-- name: TerminalSweep :many
-- Deletes what has expired, and gives the people who have an open session.
WITH expired AS (DELETE FROM terminals WHERE expires_at <= now())
SELECT DISTINCT workspace_id, person_id FROM terminals WHERE NOT ended AND expires_at > now();
