package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

// maxStatus bounds, in bytes, what every reader of the roster has to load for one worker.
const maxStatus = 512 << 10

// Report stores a worker's status, and gives its orders.
func (s *Service) Report(ctx context.Context, who auth.Principal, in api.WorkerStatus) (api.Orders, error) {
	if err := access.Check(who, access.Work); err != nil {
		return api.Orders{}, err
	}
	runtimes, err := tidy(&in)
	if err != nil {
		return api.Orders{}, err
	}
	onlineFor := api.OfflineAfter
	if in.Calm {
		onlineFor, in.Calm = api.CalmOfflineAfter, false // it is not stored, since it changes nothing else
	}
	encoded, err := json.Marshal(in)
	if err != nil {
		return api.Orders{}, api.Invalid("A time in the status is out of range. Send times as RFC 3339.")
	}
	if len(encoded) > maxStatus {
		return api.Orders{}, api.Refuse(http.StatusRequestEntityTooLarge, "A status may have at most %d KiB.", maxStatus>>10)
	}
	if !in.Leaving {
		same, err := fleetdb.New(s.Pool).WorkerRenew(ctx, fleetdb.WorkerRenewParams{
			WorkspaceID: who.WorkspaceID, ID: who.ID, Runtimes: runtimes, Status: string(encoded), OnlineMs: onlineFor.Milliseconds(),
		})
		if err == nil {
			return s.orders(ctx, who, same.Version, same.Now)
		}
		if !db.Missing(err) {
			return api.Orders{}, fmt.Errorf("renew a worker's status: %w", err)
		}
	}
	fleet, err := s.Queue.Rosters.Get(ctx, s.Pool, who.WorkspaceID)
	if err != nil {
		return api.Orders{}, err
	}
	was, _ := fleet.Worker(who.ID)
	if err := s.act(ctx, who, fleet, was, in); err != nil {
		return api.Orders{}, err
	}
	row := fleetdb.WorkerReportParams{WorkspaceID: who.WorkspaceID, ID: who.ID, Runtimes: runtimes, Status: encoded, OnlineUntil: fleet.Now}
	if !in.Leaving {
		row.OnlineUntil = fleet.Now.Add(onlineFor)
	}
	if err := fleetdb.New(s.Pool).WorkerReport(ctx, row); err != nil {
		return api.Orders{}, fmt.Errorf("store a worker's status: %w", err)
	}
	if err := s.Queue.RefreshWorker(ctx, who); err != nil {
		return api.Orders{}, err
	}
	return s.Orders(ctx, who)
}

// act does what follows from a new status: it begins the rests that are news,
// and closes the breakers of a worker that has restarted.
func (s *Service) act(ctx context.Context, who auth.Principal, fleet roster.Roster, was roster.Worker, in api.WorkerStatus) error {
	var rests []roster.Hold
	for _, account := range in.Accounts {
		// One that was reported before may have been lifted by a person since.
		known := slices.ContainsFunc(was.Status.Accounts, func(old api.ModelLogin) bool {
			return old.Runtime == account.Runtime && old.ID == account.ID && old.RestUntil.Equal(account.RestUntil)
		})
		rest := api.Rest{Runtime: account.Runtime, Account: account.ID, Until: account.RestUntil, Message: account.Message}
		if hold, due := fleet.RestHold(in, rest); due && !known {
			rests = append(rests, hold)
		}
	}
	restarted := fleet.Tripped(was) != nil && !in.StartedAt.Equal(was.Status.StartedAt)
	if rests == nil && !restarted {
		return nil
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) (err error) {
		if restarted {
			err = closeBreakers(ctx, b, fleet, was)
		}
		for _, hold := range rests {
			err = errors.Join(err, hold.Put(ctx, fleetdb.New(b.DB), b.WorkspaceID))
		}
		return err
	})
}

// Orders tells a worker what the server asks of it, and changes nothing.
func (s *Service) Orders(ctx context.Context, who auth.Principal) (api.Orders, error) {
	if err := access.Check(who, access.Work); err != nil {
		return api.Orders{}, err
	}
	head, err := fleetdb.New(s.Pool).FleetVersion(ctx, who.WorkspaceID)
	if err != nil {
		return api.Orders{}, fmt.Errorf("read the fleet's version: %w", err)
	}
	return s.orders(ctx, who, head.Version, head.Now)
}

func (s *Service) orders(ctx context.Context, who auth.Principal, version int64, now time.Time) (api.Orders, error) {
	fleet, err := s.Queue.Rosters.At(ctx, s.Pool, who.WorkspaceID, version, now)
	if err != nil {
		return api.Orders{}, err
	}
	projects, err := project.Setups(ctx, s.Pool, who.WorkspaceID)
	if err != nil {
		return api.Orders{}, err
	}
	w, _ := fleet.Worker(who.ID)
	orders := api.Orders{
		Rests: fleet.Rests(w), Repos: []api.Repository{}, Connectors: fleet.Asking(),
		Paused: w.Mode == api.WorkerPaused || fleet.Hold(roster.Pause, "") != nil, Draining: w.Mode == api.WorkerDraining,
	}
	for _, p := range projects {
		if p.Repo != "" {
			orders.Repos = append(orders.Repos, api.Repository{Project: p.Slug, Repo: p.Repo, Base: p.Base, Commands: p.Commands()})
		}
	}
	return orders, nil
}

// tidy checks the names in a status, makes one bounded line of each text that
// rows and pages will show, and gives the runtimes' names.
func tidy(in *api.WorkerStatus) ([]string, error) {
	for _, label := range in.Labels {
		if err := item.CheckSetup(nil, nil, &[]string{label}); err != nil {
			return nil, err
		}
	}
	names, texts := []string{}, []*string{&in.Version, &in.Host, &in.Trouble}
	for i := range in.Runtimes {
		runtime := &in.Runtimes[i]
		if err := item.CheckRuntime(&runtime.Name); err != nil {
			return nil, err
		}
		names, texts = append(names, runtime.Name), append(texts, &runtime.Version)
	}
	for i := range in.Accounts {
		account := &in.Accounts[i]
		if err := item.CheckRuntime(&account.Runtime); err != nil {
			return nil, err
		}
		texts = append(texts, &account.ID, &account.Email, &account.Message, &account.Remedy)
	}
	for i := range in.Unreachable {
		texts = append(texts, &in.Unreachable[i].Project, &in.Unreachable[i].Cause)
	}
	for _, text := range texts {
		*text = roster.Words(*text)
	}
	slices.Sort(names)
	return names, nil
}
