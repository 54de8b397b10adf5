package auth

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/intray/intray/db/authdb"
)

const (
	recheckEvery = 750 * time.Millisecond
	trustFor     = 1500 * time.Millisecond // without a recheck, a request asks the database
	forgetAfter  = time.Minute             // without a use; longer than a request takes to Bind
	noteUseEvery = time.Minute
)

// DefaultRate is the requests a second that one credential may make of one replica.
const DefaultRate = 100_000

// Guard resolves credentials. It remembers those in use, so that a request
// costs no query, and rechecks them all in one query several times in any two seconds.
type Guard struct {
	// Rate is the requests a second that a credential may make. Twice as many may
	// come at once. Set it before the first request.
	Rate int

	pool    *pgxpool.Pool
	log     *slog.Logger
	cookies Cookies

	mu      sync.Mutex
	entries map[string]*entry // by the secret's hash
}

// entry is a credential in use.
type entry struct {
	principals []Principal
	alive      context.Context // cancelled when the credential ends or changes
	end        context.CancelCauseFunc
	holders    atomic.Int32 // of bound contexts
	pace       *rate.Limiter

	checked, used, noted time.Time // guarded by Guard.mu
}

// NewGuard makes a Guard. Set secure if browsers reach the server over https.
func NewGuard(pool *pgxpool.Pool, log *slog.Logger, secure bool) *Guard {
	return &Guard{Rate: DefaultRate, pool: pool, log: log, cookies: Cookies{Secure: secure}, entries: map[string]*entry{}}
}

// Token resolves a bearer token, or fails with ErrUnknown.
func (g *Guard) Token(ctx context.Context, secret string) (Principal, error) {
	principals, err := g.resolve(ctx, secret)
	if err != nil {
		return Principal{}, err
	}
	if principals[0].Kind == KindBrowser {
		return Principal{}, ErrUnknown
	}
	return principals[0], nil
}

// resolve gives a credential's principals, of which there is at least one.
func (g *Guard) resolve(ctx context.Context, secret string) ([]Principal, error) {
	hash, now := Hash(secret), time.Now()
	g.mu.Lock()
	known := g.entries[string(hash)]
	// A session's token must stop working the moment that its session ends.
	trusted := known != nil && now.Sub(known.checked) < trustFor && known.principals[0].Kind != KindSession
	if known != nil {
		known.used = now
	}
	g.mu.Unlock()
	if trusted {
		return known.admit(now)
	}

	found, err := g.lookUp(ctx, [][]byte{hash})
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if known = g.note(string(hash), found[string(hash)], now); known == nil {
		return nil, ErrUnknown
	}
	return known.admit(now)
}

func (e *entry) admit(now time.Time) ([]Principal, error) {
	if !e.pace.AllowN(now, 1) {
		return nil, ErrTooFast
	}
	return e.principals, nil
}

func (g *Guard) lookUp(ctx context.Context, hashes [][]byte) (map[string][]Principal, error) {
	rows, err := authdb.New(g.pool).CredentialResolve(ctx, hashes)
	if err != nil {
		return nil, fmt.Errorf("look up credentials: %w", err)
	}
	found := map[string][]Principal{}
	for _, row := range rows {
		role := Role(row.Role)
		found[string(row.Hash)] = append(found[string(row.Hash)], Principal{
			Member: Member{PersonID: row.PersonID, Email: row.Email, WorkspaceID: row.WorkspaceID, Workspace: row.Slug, Role: role},
			Kind:   Kind(row.Kind), ID: row.ID, Name: row.Name, Shared: row.Shared && role.AtLeast(RoleAdmin),
			Label: Label(row.PersonName, row.Email, row.Verified), WorkspaceName: row.WorkspaceName, Archived: row.Archived, HasSecrets: row.HasSecrets,
		})
	}
	return found, nil
}

// note records what the database said of a credential when it was asked, and
// ends the work that was bound to anything else. The caller holds g.mu.
func (g *Guard) note(hash string, principals []Principal, asked time.Time) *entry {
	if known := g.entries[hash]; known != nil {
		unchanged := slices.EqualFunc(known.principals, principals, func(was, is Principal) bool {
			is.entry = known
			return was == is
		})
		switch {
		case asked.Before(known.checked) && principals != nil:
			return known
		case unchanged:
			known.checked = asked
			return known
		case principals == nil:
			known.end(ErrUnknown)
		default:
			known.end(ErrChanged)
		}
		delete(g.entries, hash)
	}
	if principals == nil {
		return nil
	}
	fresh := &entry{principals: principals, pace: rate.NewLimiter(rate.Limit(g.Rate), 2*g.Rate), checked: asked, used: asked}
	fresh.alive, fresh.end = context.WithCancelCause(context.Background())
	for i := range principals {
		principals[i].entry = fresh
	}
	g.entries[hash] = fresh
	return fresh
}
