package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
)

// Token is a credential that is being issued. Only the hash of its secret is stored.
type Token struct {
	ID     string
	Secret string
}

// NewToken makes up a token. The secret's prefix tells people and secret scanners what it is.
func NewToken(kind Kind) Token {
	return Token{ID: db.NewID(), Secret: "intray_" + string(kind) + "_" + strings.ToLower(rand.Text())}
}

// Hash gives what is stored of a secret. Secrets are random, so a fast hash is enough.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Grant says what a token is for.
type Grant struct {
	Member   Member // a browser session or a link needs only PersonID
	Kind     Kind
	Name     string
	Shared   bool
	Lifetime time.Duration // zero for no end
}

// Issue makes and stores a token.
func Issue(ctx context.Context, conn authdb.DBTX, grant Grant) (Token, error) {
	token := NewToken(grant.Kind)
	return token, grant.Store(ctx, conn, token.ID, Hash(token.Secret))
}

// Store saves a token by the hash of its secret.
func (grant Grant) Store(ctx context.Context, conn authdb.DBTX, id string, hash []byte) error {
	err := authdb.New(conn).TokenInsert(ctx, authdb.TokenInsertParams{
		ID: id, Hash: hash, Kind: string(grant.Kind), Name: grant.Name, Shared: grant.Shared,
		PersonID: grant.Member.PersonID, WorkspaceID: grant.Member.WorkspaceID,
		Seconds: int64(grant.Lifetime.Seconds()),
	})
	if err != nil {
		return fmt.Errorf("store the token: %w", err)
	}
	return nil
}
