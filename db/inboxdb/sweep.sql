-- Tasks whose start time has come, and asks that their owners have left for too long.
-- name: ItemListDue :many
SELECT due.workspace_id, due.id, coalesce(s.escalate_minutes, @usual_minutes::integer)::integer AS escalate_minutes
FROM (
    (SELECT w.workspace_id, w.id FROM items w WHERE w.wake_at > 'epoch' AND w.wake_at <= now())
    UNION ALL
    (SELECT a.workspace_id, a.id FROM heads h
        LEFT JOIN settings set USING (workspace_id)
        CROSS JOIN LATERAL (
            SELECT workspace_id, id FROM items
            WHERE items.workspace_id = h.workspace_id AND owned_at > 'epoch'
                AND owned_at <= now() - make_interval(mins => nullif(coalesce(set.escalate_minutes, @usual_minutes::integer), 0))
            LIMIT 500
        ) a
        WHERE @escalate::boolean)
) due
JOIN workspaces ON workspaces.id = due.workspace_id AND NOT archived
LEFT JOIN settings s ON s.workspace_id = due.workspace_id
LIMIT 1000;

-- name: DepartureList :many
SELECT workspace_id, person_id FROM departures LIMIT 100;

-- name: DepartureDelete :exec
DELETE FROM departures WHERE workspace_id = @workspace_id AND person_id = @person_id;

-- name: ItemListOf :many
SELECT id FROM items
WHERE workspace_id = @workspace_id AND lane <> 'done' AND (owner = @person_id OR state->>'sponsor' = @person_id);
