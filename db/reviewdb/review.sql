-- name: DiffPut :exec
INSERT INTO diffs (workspace_id, item_id, commit, base, partial) VALUES (@workspace_id, @item_id, @commit, @base, @partial)
ON CONFLICT (workspace_id, item_id, commit) DO UPDATE SET base = excluded.base, partial = excluded.partial, at = excluded.at;

-- name: DiffList :many
SELECT commit, base, partial, at FROM diffs WHERE workspace_id = @workspace_id AND item_id = @item_id ORDER BY at DESC;

-- name: DiffPrune :exec
DELETE FROM diffs d WHERE d.workspace_id = @workspace_id AND d.item_id = @item_id
    AND d.commit NOT IN (SELECT n.commit FROM diffs n WHERE n.workspace_id = @workspace_id AND n.item_id = @item_id ORDER BY n.at DESC LIMIT @newest::integer)
    AND NOT EXISTS (SELECT FROM diff_looks l WHERE l.workspace_id = @workspace_id AND l.item_id = @item_id AND d.commit IN (l.commit, l.earlier));

-- name: FileClear :exec
DELETE FROM diff_files WHERE workspace_id = @workspace_id AND item_id = @item_id AND commit = @commit;

-- name: FileAdd :copyfrom
INSERT INTO diff_files (workspace_id, item_id, commit, n, path, old_path, facts, texts, olds, news)
VALUES (@workspace_id, @item_id, @commit, @n, @path, @old_path, @facts, @texts, @olds, @news);

-- name: FileList :many
SELECT path, old_path, facts FROM diff_files WHERE workspace_id = @workspace_id AND item_id = @item_id AND commit = @commit ORDER BY n;

-- name: FileGet :one
SELECT path, old_path, facts, texts, olds, news FROM diff_files
WHERE workspace_id = @workspace_id AND item_id = @item_id AND commit = @commit AND path = @path;

-- name: FileRedact :execrows
UPDATE diff_files SET path = replace(path, @text::text, @mark::text), old_path = replace(old_path, @text::text, @mark::text),
    texts = ARRAY(SELECT replace(line, @text::text, @mark::text) FROM unnest(texts) WITH ORDINALITY AS t (line, i) ORDER BY i)
WHERE workspace_id = @workspace_id AND strpos(array_to_string(texts || path || old_path, E'\n'), @text::text) > 0;

-- name: LookGet :one
SELECT commit, earlier FROM diff_looks WHERE workspace_id = @workspace_id AND item_id = @item_id AND person_id = @person_id;

-- name: LookPut :execrows
INSERT INTO diff_looks AS l (workspace_id, item_id, person_id, commit)
SELECT d.workspace_id, d.item_id, @person_id, d.commit FROM diffs d WHERE d.workspace_id = @workspace_id AND d.item_id = @item_id AND d.commit = @commit
ON CONFLICT (workspace_id, item_id, person_id) DO UPDATE
SET commit = excluded.commit, earlier = CASE WHEN l.commit = excluded.commit THEN l.earlier ELSE l.commit END;
