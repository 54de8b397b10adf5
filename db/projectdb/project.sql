-- name: ProjectStore :exec
INSERT INTO projects (workspace_id, slug, rank, repo, base, runtime, instructions, model, effort, permit, labels, autonomous, archived, setup, "check", preview, copy, land)
VALUES (@workspace_id, @slug, (SELECT coalesce(max(rank), 0) + 1 FROM projects p WHERE p.workspace_id = @workspace_id),
    @repo, @base, @runtime, @instructions, @model, @effort, @permit, coalesce(@labels::text[], '{}'), @autonomous, @archived,
    @setup, sqlc.arg('check'), @preview, coalesce(sqlc.arg('copy')::text[], '{}'), @land)
ON CONFLICT (workspace_id, slug) DO UPDATE SET
    repo = excluded.repo, base = excluded.base, runtime = excluded.runtime, instructions = excluded.instructions,
    model = excluded.model, effort = excluded.effort, permit = excluded.permit, labels = excluded.labels,
    autonomous = excluded.autonomous, archived = excluded.archived,
    setup = excluded.setup, "check" = excluded."check", preview = excluded.preview, copy = excluded.copy, land = excluded.land;

-- Ranks run from 1 with no gaps, so the projects in between each move by one.
-- name: ProjectMove :exec
UPDATE projects p SET rank = CASE WHEN p.slug = @slug THEN m.goal WHEN m.goal < m.start THEN p.rank + 1 ELSE p.rank - 1 END
FROM (
    SELECT max(rank) FILTER (WHERE slug = @slug) AS start, least(@place::integer, max(rank)) AS goal
    FROM projects WHERE workspace_id = @workspace_id
) m
WHERE p.workspace_id = @workspace_id AND p.rank BETWEEN least(m.start, m.goal) AND greatest(m.start, m.goal);

-- name: ProjectGet :one
SELECT slug, repo, base, runtime, instructions, model, effort, permit, labels, autonomous, archived, setup, "check", preview, copy, land
FROM projects WHERE workspace_id = @workspace_id AND slug = @slug;

-- name: ProjectList :many
SELECT slug, repo, base, runtime, instructions, model, effort, permit, labels, autonomous, archived, setup, "check", preview, copy, land
FROM projects WHERE workspace_id = @workspace_id ORDER BY rank;

-- name: ProjectFlags :many
SELECT slug, autonomous, archived FROM projects WHERE workspace_id = @workspace_id;
