package worker

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// Level is how much a finding matters.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Warning Level = "warn" // the worker can run, but not do everything
	Fault   Level = "FAIL"
)

// Finding is the outcome of one check. Unless it is fine, its text has the remedy.
type Finding struct {
	Level         Level
	Subject, Text string
}

// CheckServer tries the configuration, and each of its tokens on the server.
func CheckServer(ctx context.Context, config Config) error {
	_, err := config.connect(ctx)
	return err
}

func (c Config) connect(ctx context.Context) (servers []*api.Client, err error) {
	if _, err := c.settled(); err != nil {
		return nil, err
	}
	for _, token := range c.Tokens() {
		server := &api.Client{URL: c.URL, Workspace: c.Workspace, Token: token, HTTP: &http.Client{Transport: newTransport()}}
		switch err := identify(ctx, server); {
		case api.StatusOf(err) == http.StatusUnauthorized:
			return servers, fmt.Errorf("the server refused the worker's token; make a new worker token: %w", err)
		case api.Final(err), api.StatusOf(err) == http.StatusUpgradeRequired:
			return servers, err
		case err != nil:
			return servers, fmt.Errorf("%w. Check --url, and that the server is running", err)
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// Examine checks all that a worker with this configuration needs, and changes
// nothing. If unaddressed says why it names no server, the rest is still checked.
func Examine(ctx context.Context, config Config, unaddressed error) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		if config.Env == nil {
			config.Env = os.Environ()
		}
		wanted := true
		d := doctor{Config: config, say: func(level Level, subject, format string, args ...any) {
			wanted = wanted && yield(Finding{Level: level, Subject: subject, Text: fmt.Sprintf(format, args...)})
		}}
		d.machine(ctx)
		d.server(ctx, unaddressed)
		d.agents(ctx)
	}
}

type doctor struct {
	Config

	say func(level Level, subject, format string, args ...any)
}

func (d doctor) machine(ctx context.Context) {
	var major, minor int
	number, err := agent.Version(ctx, cmp.Or(agent.Find("git", d.Env), "git"), d.Env)
	if _, _ = fmt.Sscanf(number, "%d.%d", &major, &minor); err != nil || slices.Compare([]int{major, minor}, []int{2, 31}) < 0 {
		d.say(Fault, "git", "Install git 2.31 or later, on PATH.")
	} else if slices.Compare([]int{major, minor}, []int{2, 38}) < 0 {
		d.say(Warning, "git", "This is version %s, which can't land a merge. Install 2.38 or later.", number)
	} else {
		d.say(Fine, "git", "%s", number)
	}

	dir := d.DataDir
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir) // the worker makes the rest
	}
	if trouble := lowDisk(dir, d.MinFree); trouble != "" {
		d.say(Fault, "disk", "%s", trouble)
	} else {
		d.say(Fine, "disk", "There is room for %s.", d.DataDir)
	}
}

func (d doctor) server(ctx context.Context, err error) {
	var servers []*api.Client
	if err == nil {
		servers, err = d.connect(ctx)
	}
	store := &checkout.Store{Policy: d.repoPolicy(), Env: d.Env}
	for _, server := range servers {
		orders, err := server.Orders(ctx)
		switch subject := "workspace " + server.Workspace; {
		case err != nil:
			d.say(Fault, subject, "%s", sentence(err))
		case orders.Paused || orders.Draining:
			d.say(Warning, subject, "This worker is paused or draining. Resume it on the Workers page.")
		default:
			d.say(Fine, subject, "%s accepts the token.", server.URL)
		}
		for _, repo := range orders.Repos {
			if cause := whyUnreachable(ctx, store, repo); cause != "" {
				d.say(Fault, "project "+repo.Project, "%s", cause)
			} else {
				d.say(Fine, "project "+repo.Project, "Git can fetch its repository.")
			}
		}
	}
	if err != nil {
		d.say(Fault, "server", "%s", sentence(err))
	}
}

func (d doctor) agents(ctx context.Context) {
	pool, env := d.accountPool(), AgentEnv(d.Env, d.PassEnv)
	installed := len(d.Commands) > 0 || d.ACP != ""
	for _, cli := range CLIs() {
		path := agent.Find(cli.Name, d.Env)
		if path == "" {
			d.say(Warning, cli.Title, "It is not on PATH. To use it, run `%s`.", cli.Install)
			continue
		}
		installed = true
		switch number, err := agent.Version(ctx, path, env); {
		case err != nil:
			d.say(Fault, cli.Title, "%s", sentence(err))
			continue
		case number != cli.Tested:
			d.say(Warning, cli.Title, "This is version %s, and Intray is tested with %s. If sessions fail, run `%s@%[2]s`.", number, cli.Tested, cli.Install)
		default:
			d.say(Fine, cli.Title, "%s, at %s", number, path)
		}
		if err := cli.Sandbox(ctx, path, env); err != nil {
			d.say(Warning, cli.Title+" sandbox", "%s", sentence(err))
		} else {
			d.say(Fine, cli.Title+" sandbox", "It works.")
		}
		for _, found := range pool.List() {
			if found.CLI.Name == cli.Name {
				d.login(found)
			}
		}
	}
	if !installed {
		d.say(Fault, "runtimes", "Only the example can run. Install an agent, or pass --command.")
	}
	for _, name := range pool.Unmatched() {
		d.say(Fault, "accounts", "No account here is named %s. Use an email, id or directory from the lines above.", name)
	}
}

func (d doctor) login(a account.Account) {
	subject, who := a.CLI.Title+" login", strings.TrimSpace(fmt.Sprintf("%s (%s) in %s", a.Email, a.ID, strings.Join(a.Dirs, ", ")))
	switch {
	case a.Excluded:
		d.say(Fine, subject, "%s is excluded.", who)
	case a.Key != "":
		d.say(Fine, subject, "The key in %s (%s)", a.Key, a.ID)
	case a.Missing:
		d.say(Fault, subject, "Nobody is signed in to %s. Run `%s`.", a.Dir(), a.CLI.SignIn(a.Dir()))
	case a.Assumed:
		d.say(Warning, subject, "None was found. Run `%s`, or pass a key with --pass-env %s.", a.CLI.SignIn(""), strings.Join(a.CLI.KeyVariables, " or "))
	default:
		d.say(Fine, subject, "%s", who)
	}
}
