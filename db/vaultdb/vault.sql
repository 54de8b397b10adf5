-- name: KeyFingerprint :one
SELECT fingerprint FROM secret_key;

-- name: KeyAdopt :one
INSERT INTO secret_key (fingerprint) VALUES (@fingerprint)
ON CONFLICT (single) DO UPDATE SET single = true
RETURNING fingerprint;
