package auth

import (
	"context"
	"errors"
	"time"

	"github.com/intray/intray/db/authdb"
)

// Recheck asks the database about every credential in use. Call it after
// ending one, so that this replica knows at once.
func (g *Guard) Recheck(ctx context.Context) error {
	now := time.Now()
	var hashes [][]byte
	g.mu.Lock()
	for hash, known := range g.entries {
		if known.holders.Load() == 0 && now.Sub(known.used) > forgetAfter {
			known.end(ErrChanged)
			delete(g.entries, hash)
			continue
		}
		hashes = append(hashes, []byte(hash))
	}
	g.mu.Unlock()
	if hashes == nil {
		return nil
	}

	found, err := g.lookUp(ctx, hashes)
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, hash := range hashes {
		if g.entries[string(hash)] != nil {
			g.note(string(hash), found[string(hash)], now)
		}
	}
	return nil
}

// noteUse stores when tokens were last used: at once for one that was idle, and then every minute.
func (g *Guard) noteUse(ctx context.Context) error {
	now := time.Now()
	var hashes [][]byte
	g.mu.Lock()
	for hash, known := range g.entries {
		inUse := known.used.After(known.noted) || known.holders.Load() > 0
		if inUse && now.Sub(known.noted) > noteUseEvery && known.principals[0].Kind != KindSession {
			known.noted = now
			hashes = append(hashes, []byte(hash))
		}
	}
	g.mu.Unlock()
	if hashes == nil {
		return nil
	}
	return authdb.New(g.pool).TokenNoteUse(ctx, hashes)
}

// Run rechecks credentials, notes their use, and deletes expired ones, until ctx ends.
func (g *Guard) Run(ctx context.Context) {
	recheck, prune := time.Tick(recheckEvery), time.Tick(time.Hour)
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-recheck:
			err = errors.Join(g.Recheck(ctx), g.noteUse(ctx))
		case <-prune:
			err = authdb.New(g.pool).TokenDeleteExpired(ctx)
		}
		if err != nil && ctx.Err() == nil {
			g.log.Warn("Could not recheck credentials", "error", err)
		}
	}
}
