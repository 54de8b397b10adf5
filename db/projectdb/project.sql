-- name: ProjectInsert :exec
INSERT INTO projects (workspace_id, slug, repo, base, runtime, instructions, rank)
SELECT @workspace_id::text, @slug::text, @repo::text, @base::text, @runtime::text, @instructions::text, coalesce(max(rank), 0) + 1
FROM projects WHERE workspace_id = @workspace_id::text;

-- name: ProjectUpdate :exec
UPDATE projects SET
    repo = coalesce(sqlc.narg(repo), repo), base = coalesce(sqlc.narg(base), base),
    runtime = coalesce(sqlc.narg(runtime), runtime), instructions = coalesce(sqlc.narg(instructions), instructions)
WHERE workspace_id = @workspace_id AND slug = @slug;

-- name: ProjectGet :one
SELECT slug, repo, base, runtime, instructions, model, effort, permit, labels, autonomous, archived
FROM projects WHERE workspace_id = @workspace_id AND slug = @slug;

-- name: ProjectList :many
SELECT slug, repo, base, runtime, instructions, model, effort, permit, labels, autonomous, archived
FROM projects WHERE workspace_id = @workspace_id ORDER BY rank;

-- name: ProjectSlugs :many
SELECT slug FROM projects WHERE workspace_id = @workspace_id;

-- name: ProjectRuntimes :many
SELECT slug, runtime FROM projects WHERE workspace_id = @workspace_id AND runtime <> '';
