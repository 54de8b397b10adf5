-- Says which key this database's secrets are sealed under. The key itself is never stored.
CREATE TABLE secret_key (
    single      boolean PRIMARY KEY DEFAULT true CHECK (single),
    fingerprint bytea NOT NULL
);
