-- name: PersonEnsure :one
INSERT INTO people (id, email, verified) VALUES (@id, @email, true)
ON CONFLICT (lower(email)) WHERE verified DO UPDATE SET email = people.email
RETURNING id;

-- name: PersonInsertUnverified :exec
INSERT INTO people (id, email, verified, name) VALUES (@id, @email, false, @name);

-- name: PersonGet :one
SELECT email, verified, name FROM people WHERE id = @id;

-- name: PersonByEmail :one
SELECT id FROM people WHERE lower(email) = lower(@email) AND verified;

-- name: PersonRename :exec
UPDATE people SET name = @name WHERE id = @id;

-- name: PersonVerify :exec
UPDATE people SET email = @email, verified = true WHERE id = @id;

-- An address that is somebody else's, or that nobody vouches for, replaces no verified one.
-- name: PersonSetEmail :exec
WITH claim AS (
    SELECT @verified::boolean AND NOT EXISTS (
        SELECT FROM people o WHERE lower(o.email) = lower(@email) AND o.verified AND o.id <> @id
    ) AS holds
)
UPDATE people p SET email = @email, verified = claim.holds
FROM claim WHERE p.id = @id AND (claim.holds OR NOT p.verified);

-- Sign-ins of one identity take turns, so that it gets one account.
-- name: IdentityLock :exec
SELECT pg_advisory_xact_lock(hashtextextended(@issuer::text || ' ' || @subject::text, 0));

-- name: IdentityPerson :one
SELECT person_id FROM identities WHERE issuer = @issuer AND subject = @subject;

-- name: IdentityInsert :exec
INSERT INTO identities (issuer, subject, person_id) VALUES (@issuer, @subject, @person_id);

-- name: IdentityList :many
SELECT issuer, subject, created_at FROM identities WHERE person_id = @person_id ORDER BY created_at;

-- Whether a verified email belongs to somebody who has no identity from the issuer.
-- name: IdentityAwaited :one
SELECT EXISTS (
    SELECT FROM people p WHERE lower(p.email) = lower(@email) AND p.verified
    AND NOT EXISTS (SELECT FROM identities i WHERE i.person_id = p.id AND i.issuer = @issuer)
);
