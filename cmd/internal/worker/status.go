package worker

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// reportPatience bounds a status, which sessions wait for.
const reportPatience = 5 * time.Second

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
	orders, err := w.server.ReportStatus(ctx, status)
	if err == nil {
		w.reach.want(orders.Repos)
		w.connectors.Store(&orders.Connectors)
		w.accounts.Lift(status.Accounts, orders.Rests)
	}
	return err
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

// cliVersion is a CLI's version, and the time of the program that gave it.
type cliVersion struct {
	number   string
	modified time.Time
}

func (m *machine) knownVersion(name string) cliVersion {
	stored, _ := m.versions.Load(name)
	known, _ := stored.(cliVersion)
	return known
}

// learnVersions asks each CLI that is new or has been upgraded, and reports whether there was one.
func (m *machine) learnVersions(ctx context.Context) (learnt bool) {
	for _, cli := range CLIs() {
		path := agent.Find(cli.Name, m.Env)
		if info, err := os.Stat(path); err == nil && !info.ModTime().Equal(m.knownVersion(cli.Name).modified) {
			number, _ := agent.Version(ctx, path, AgentEnv(m.Env, nil)) // a session says what is wrong with it
			m.versions.Store(cli.Name, cliVersion{number: number, modified: info.ModTime()})
			learnt = true
		}
	}
	return learnt
}
