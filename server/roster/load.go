package roster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/api"
)

// keepFor bounds a cached roster's age.
const keepFor = 3 * time.Minute

// Read gives a workspace's roster as it is now, from the database.
func Read(ctx context.Context, conn fleetdb.DBTX, workspaceID string) (Roster, error) {
	return new(Cache).Get(ctx, conn, workspaceID)
}

// Cache keeps rosters for as long as their versions stand, on whichever replica those rise.
// A worker's staying online raises no version, so a roster is also read again once one of its workers seems to have gone.
type Cache struct {
	mu   sync.Mutex
	kept map[string]kept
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
	c.mu.Lock()
	k, found := c.kept[workspaceID]
	c.mu.Unlock()
	if !found || k.version != version || !now.Before(k.until) {
		k = kept{version: version, at: time.Now(), until: now.Add(keepFor)}
		if err := k.load(ctx, fleetdb.New(conn), workspaceID); err != nil {
			return Roster{}, fmt.Errorf("read the fleet: %w", err)
		}
		for _, w := range k.Workers {
			if w.OnlineUntil.After(now) && w.OnlineUntil.Before(k.until) {
				k.until = w.OnlineUntil
			}
		}
		c.mu.Lock()
		if c.kept == nil {
			c.kept = map[string]kept{}
		}
		c.kept[workspaceID] = k
		c.mu.Unlock()
	}
	k.Now = now
	return k.Roster, nil
}

// Forget drops the rosters that are too old to use.
func (c *Cache) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.kept, func(_ string, k kept) bool { return time.Since(k.at) > keepFor })
}

func (r *Roster) load(ctx context.Context, q *fleetdb.Queries, workspaceID string) error {
	workers, err := q.WorkerList(ctx, workspaceID)
	if err != nil {
		return err
	}
	consents, err := q.ConsentList(ctx, workspaceID)
	if err != nil {
		return err
	}
	given := map[string][]api.Consent{}
	for _, row := range consents {
		given[row.WorkerID] = append(given[row.WorkerID], consentOf(row.Project, row.Digest))
	}
	r.Workers, r.places = make([]Worker, len(workers)), make(map[string]int, len(workers))
	for i, row := range workers {
		w := Worker{OnlineUntil: row.OnlineUntil, Reports: row.Reports, Worker: api.Worker{
			ID: row.ID, Name: row.Name, Owner: row.Owner, Shared: row.Shared,
			Runtimes: row.Runtimes, SeenAt: row.SeenAt.UTC(), Mode: api.WorkerMode(row.Mode), Consents: given[row.ID],
		}}
		if err := json.Unmarshal(row.Status, &w.Status); err != nil {
			return err
		}
		r.Workers[i], r.places[w.ID] = w, i
	}
	holds, err := q.HoldList(ctx, workspaceID)
	if err != nil {
		return err
	}
	for _, row := range holds {
		r.Holds = append(r.Holds, Hold{HoldKind(row.Kind), row.Subject, row.Since, row.Until, row.Detail})
	}
	settings, err := q.FleetSettings(ctx, workspaceID)
	r.Caps, r.Equipped = DefaultCaps(), settings.Equipped
	if settings.Caps != nil {
		err = json.Unmarshal(settings.Caps, &r.Caps)
	}
	if err != nil || !r.Equipped {
		return err
	}
	return r.loadConnectors(ctx, q, workspaceID)
}

func (r *Roster) loadConnectors(ctx context.Context, q *fleetdb.Queries, workspaceID string) error {
	rows, err := q.ConnectorListGranted(ctx, workspaceID)
	for _, row := range rows {
		c := Connector{agents: row.Agents}
		if err := json.Unmarshal(row.About, &c.Connector); err != nil {
			return err
		}
		if c.consent = c.Consent(); c.consent.Digest != "" {
			r.Connectors = append(r.Connectors, c)
		}
	}
	return err
}

// Put stores the hold. One that exists can only grow longer.
func (h Hold) Put(ctx context.Context, q *fleetdb.Queries, workspaceID string) error {
	return q.HoldPut(ctx, fleetdb.HoldPutParams{WorkspaceID: workspaceID, Kind: string(h.Kind), Subject: h.Subject, Until: h.Until, Detail: h.Detail})
}

// Lift ends the hold, if it exists.
func (h Hold) Lift(ctx context.Context, q *fleetdb.Queries, workspaceID string) error {
	return q.HoldDelete(ctx, workspaceID, string(h.Kind), h.Subject)
}
