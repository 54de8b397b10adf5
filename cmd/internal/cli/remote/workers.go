package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/server/api"
)

// Workers is the commands that manage workers through the server.
type Workers struct {
	Ls      workerList    `cmd:"" default:"withargs" help:"List the workers. This is the default."`
	Show    workerShow    `cmd:"" help:"Print a worker with its accounts."`
	Pause   workerMode    `cmd:"" help:"Release a worker's sessions, and give it no more."`
	Drain   workerMode    `cmd:"" help:"Let a worker finish its sessions, and give it no more."`
	Resume  workerMode    `cmd:"" help:"Give a worker work again."`
	Consent workerConsent `cmd:"" help:"Read, and agree to, a worker's commands or connectors."`
}

type workerList struct{ common }

func (c *workerList) Run(ctx context.Context, client *api.Client) error {
	workers, err := client.Workers(ctx)
	return c.report(api.Workers{Workers: workers}, err, func(w io.Writer) {
		table(w, workers, "workers", "ID NAME STATE RUNNING RUNTIMES TROUBLE", func(worker api.Worker) []string {
			return []string{worker.ID, worker.Name, workerState(worker), strconv.Itoa(worker.Running), strings.Join(worker.Runtimes, ","), worker.Status.Trouble}
		})
	})
}

func workerState(worker api.Worker) string {
	return cmp.Or(when(!worker.Online, "offline"), string(worker.Mode))
}

// oneWorker is the arguments of a command on one worker.
type oneWorker struct {
	Worker string `arg:"" help:"Its id, or its name."`
	common
}

// ProvideWorker lets Run take the worker as an argument.
func (c *oneWorker) ProvideWorker(ctx context.Context, client *api.Client) (api.Worker, error) {
	workers, err := client.Workers(ctx)
	if err != nil {
		return api.Worker{}, err
	}
	return only(workers, "workers", c.Worker, func(w api.Worker) bool { return w.ID == c.Worker || w.Name == c.Worker })
}

type workerShow struct{ oneWorker }

func (c *workerShow) Run(worker api.Worker) error {
	status := worker.Status
	fields := []string{
		"id", worker.ID, "name", worker.Name, "state", workerState(worker), "seen", clock(&worker.SeenAt), "shared", when(worker.Shared, "yes"),
		"host", status.Host, "version", status.Version, "running", fmt.Sprintf("%d of %d", worker.Running, status.Slots),
		"runtimes", strings.Join(worker.Runtimes, ","), "failing", strings.Join(worker.Tripped, ","), "labels", strings.Join(status.Labels, ","),
		"trouble", status.Trouble,
	}
	for _, a := range status.Accounts {
		text := fmt.Sprint(a.Runtime, " ", cmp.Or(a.Email, a.ID), when(a.SignedOut, ", signed out"), when(!a.RestUntil.IsZero(), ", rests until "+clock(&a.RestUntil)))
		if a.Used != nil {
			text += fmt.Sprintf(", %.0f%% used", 100**a.Used)
		}
		fields = append(fields, "account", text)
	}
	for _, repo := range status.Unreachable {
		fields = append(fields, "unreachable", repo.Project+": "+repo.Cause)
	}
	return c.print(worker, func(w io.Writer) { writeFields(w, fields...) })
}

type workerMode struct{ oneWorker }

func (c *workerMode) Run(ctx context.Context, client *api.Client, worker api.Worker, command *kong.Context) error {
	modes := map[string]api.WorkerMode{"pause": api.WorkerPaused, "drain": api.WorkerDraining, "resume": api.WorkerActive}
	return c.done(client.SetWorkerMode(ctx, worker.ID, modes[command.Selected().Name]))
}

type workerConsent struct {
	oneWorker
	Name      string `arg:"" help:"The project's slug, or the connector's name."`
	Connector bool   `help:"It is a connector."`
	Digest    string `help:"Agree to the commands that were printed with this digest." xor:"consent" placeholder:"DIGEST"`
	Revoke    bool   `help:"Take the consent back." xor:"consent"`
}

// Run only prints the commands unless it is given their digest, so that nobody agrees to what they haven't seen.
func (c *workerConsent) Run(ctx context.Context, client *api.Client, worker api.Worker) error {
	switch changes := c.Digest != "" || c.Revoke; {
	case changes && c.Connector:
		return c.done(client.SetConsent(ctx, worker.ID, api.Consent{Connector: c.Name, Digest: c.Digest}))
	case changes:
		return c.done(client.SetConsent(ctx, worker.ID, api.Consent{Project: c.Name, Digest: c.Digest}))
	case c.Connector:
		return c.showConnector(ctx, client, worker)
	}
	p, err := findProject(ctx, client, c.Name)
	asked := struct {
		api.Consent
		api.Commands
	}{api.Consent{Project: p.Slug, Digest: p.Commands().Digest(p.Repo)}, p.Commands()}
	return c.report(asked, err, func(w io.Writer) {
		if asked.Consent.Digest == "" {
			remark("The project has no commands.")
			return
		}
		writeFields(w, "repo", p.Repo, "setup", p.Setup, "check", p.Check, "preview", p.Preview)
		fmt.Fprintf(w, "They run outside any sandbox. To agree: intray workers consent %s %s --digest %s\n", worker.ID, p.Slug, asked.Consent.Digest)
	})
}

func (c *workerConsent) showConnector(ctx context.Context, client *api.Client, worker api.Worker) error {
	found, err := findConnector(ctx, client, c.Name)
	consent := found.Consent()
	return c.report(consent, err, func(w io.Writer) {
		if describeConnector(found)(w); consent.Digest != "" {
			fmt.Fprintf(w, "It is outside any sandbox. To agree: intray workers consent %s %s --connector --digest %s\n", worker.ID, found.Name, consent.Digest)
		}
	})
}
