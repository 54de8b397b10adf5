-- name: SettingsGet :one
SELECT escalate_minutes, advice_off, guide FROM settings WHERE workspace_id = @workspace_id;

-- name: SettingsStore :exec
INSERT INTO settings (workspace_id, escalate_minutes, advice_off, guide) VALUES (@workspace_id, @escalate_minutes, @advice_off, @guide)
ON CONFLICT (workspace_id) DO UPDATE SET
    escalate_minutes = excluded.escalate_minutes, advice_off = excluded.advice_off, guide = excluded.guide;
