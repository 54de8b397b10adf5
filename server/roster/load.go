package roster

import (
	"context"
	"encoding/json"

	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/api"
)

// Read gives a workspace's roster as it is now, from the database.
func Read(ctx context.Context, conn fleetdb.DBTX, workspaceID string) (Roster, error) {
	return new(Cache).Get(ctx, conn, workspaceID)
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
