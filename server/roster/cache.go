package roster

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db/fleetdb"
)

// keepFor bounds a cached roster's age.
const keepFor = 3 * time.Minute

// Cache keeps rosters for as long as their versions stand, on whichever replica those rise.
// A worker's staying online raises no version, so a roster is also read again once one of its workers seems to have gone.
type Cache struct {
	mu      sync.Mutex
	shelves map[string]*shelf // by workspace
}

type shelf struct {
	kept atomic.Pointer[kept]
	turn sync.Mutex // to read the roster, which then serves all who were waiting
	used time.Time  // guarded by Cache.mu
}

type kept struct {
	Roster
	version int64
	at      time.Time
	until   time.Time // by the database's clock
}

// Get gives a workspace's roster, usually for the price of reading its version.
func (c *Cache) Get(ctx context.Context, conn fleetdb.DBTX, workspaceID string) (Roster, error) {
	head, err := fleetdb.New(conn).FleetVersion(ctx, workspaceID)
	if err != nil {
		return Roster{}, fmt.Errorf("read the fleet's version: %w", err)
	}
	return c.At(ctx, conn, workspaceID, head.Version, head.Now)
}

// At is Get for a caller that has just read the version.
func (c *Cache) At(ctx context.Context, conn fleetdb.DBTX, workspaceID string, version int64, now time.Time) (Roster, error) {
	asked, shelf := time.Now(), c.shelf(workspaceID)
	k := shelf.kept.Load()
	if k.version != version || !now.Before(k.until) {
		// One who holds a connection must not wait for one who needs a connection.
		if _, pooled := conn.(*pgxpool.Pool); pooled {
			shelf.turn.Lock()
			defer shelf.turn.Unlock()
		}
		if k = shelf.kept.Load(); !k.at.After(asked) {
			k = &kept{version: version, at: time.Now(), until: now.Add(keepFor)}
			if err := k.load(ctx, fleetdb.New(conn), workspaceID); err != nil {
				return Roster{}, fmt.Errorf("read the fleet: %w", err)
			}
			for _, w := range k.Workers {
				if w.OnlineUntil.After(now) && w.OnlineUntil.Before(k.until) {
					k.until = w.OnlineUntil
				}
			}
			shelf.kept.Store(k)
		}
	}
	fleet := k.Roster
	fleet.Now = now
	return fleet, nil
}

func (c *Cache) shelf(workspaceID string) *shelf {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shelves == nil {
		c.shelves = map[string]*shelf{}
	}
	if c.shelves[workspaceID] == nil {
		c.shelves[workspaceID] = &shelf{}
		c.shelves[workspaceID].kept.Store(&kept{})
	}
	c.shelves[workspaceID].used = time.Now()
	return c.shelves[workspaceID]
}

// Forget drops the rosters that nobody has asked for lately.
func (c *Cache) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.shelves, func(_ string, s *shelf) bool { return time.Since(s.used) > keepFor })
}
