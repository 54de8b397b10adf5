package worker

import (
	"context"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// reportPatience bounds a status, which sessions wait for.
const reportPatience = 5 * time.Second

// calmLooks is how many looks pass between the statuses of a calm worker.
const calmLooks = int(api.CalmStatusEvery / api.StatusEvery)

// reported is the last status, if the server has it.
type reported struct {
	status api.WorkerStatus
	at     time.Time // by the wall clock, which runs on while a machine sleeps
}

// keepReporting sends the worker's status until ctx ends, and then that it is leaving.
func (w *worker) keepReporting(ctx context.Context) {
	defer close(w.left)
	for sleep(ctx, w.LookEvery) {
		w.reportNow(ctx)
	}
	leaving, cancel := outlasting(ctx, claimGrace)
	defer cancel()
	_ = w.report(leaving, true) // or the server finds out by its silence
}

// reportNow tells the server of a change. If it can't, the next status will.
func (w *worker) reportNow(ctx context.Context) {
	if err := w.report(ctx, false); api.Final(err) {
		w.Log.Error("the server refused the worker's status", "error", err)
		w.haltIfRevoked(err)
	}
}

func (w *worker) report(ctx context.Context, leaving bool) error {
	w.reporting.Lock()
	defer w.reporting.Unlock()
	ctx, cancel := context.WithTimeout(ctx, reportPatience)
	defer cancel()

	status := api.WorkerStatus{
		Version: api.Version(), StartedAt: w.started, Slots: w.Slots, Labels: w.Labels,
		Unreachable: w.reach.unreachable(), Trouble: lowDisk(w.dir.root, w.MinFree), Leaving: leaving,
		Lands: true, Allowed: w.allowedDigests(),
	}
	status.Host, _ = os.Hostname() // it is only shown
	status.Runtimes, status.Accounts = w.abilities()
	status.Calm = w.calm(status.Accounts)
	now := time.Now().Round(0)
	if status.Calm && reflect.DeepEqual(status, w.reported.status) && now.Sub(w.reported.at).Abs() < time.Duration(calmLooks)*w.LookEvery-w.LookEvery/2 {
		return nil
	}
	w.reported = reported{}
	orders, err := w.server.ReportStatus(ctx, status)
	if err == nil {
		w.reported = reported{status, now}
		w.reach.want(orders.Repos)
		w.connectors.Store(&orders.Connectors)
		w.accounts.Lift(status.Accounts, orders.Rests)
	}
	return err
}

// calm reports whether nobody needs to know soon if the worker goes, and it needs no orders soon:
// those end a rest early, and name the commands that it may have been told to allow.
func (w *worker) calm(accounts []api.ModelLogin) bool {
	for range w.leases.Range {
		return false
	}
	resting := slices.ContainsFunc(accounts, func(account api.ModelLogin) bool { return !account.RestUntil.IsZero() })
	return !resting && !w.onErrand.Load() && len(w.AllowCommands) == 0
}

// abilities gives the runtimes and accounts that this workspace may use now.
func (w *worker) abilities() ([]api.Runtime, []api.ModelLogin) {
	installed := w.runtimes()
	logins, barred := w.accounts.Report(w.server.Workspace)
	var runtimes []api.Runtime
	for _, name := range slices.Sorted(maps.Keys(installed)) {
		if !slices.Contains(barred, name) {
			runtime := installed[name].Can()
			runtime.Name, runtime.Version = name, w.knownVersion(name).number
			runtimes = append(runtimes, runtime)
		}
	}
	return runtimes, slices.DeleteFunc(logins, func(login api.ModelLogin) bool { return installed[login.Runtime] == nil })
}
