package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/server/item"
)

// agentFlags says how a worker runs its agents.
type agentFlags struct {
	Slots      int               `help:"How many sessions the worker runs at once." default:"2"`
	Permit     worker.Permit     `help:"The most that agents may do unasked: ask, sandbox or all." enum:"ask,sandbox,all" default:"sandbox"`
	Label      []string          `help:"Take the tasks that need this label. Repeat it for each." placeholder:"LABEL"`
	Command    map[string]string `help:"Make a program a runtime. Repeat it for each." placeholder:"NAME=PATH"`
	ACP        string            `help:"The command line of an agent that speaks the Agent Client Protocol. It runs with no sandbox." placeholder:"COMMAND" name:"acp"`
	PassEnv    []string          `help:"A variable that agents get beyond the allow-list. Repeat it for each." placeholder:"NAME"`
	Hide       []string          `help:"A file or directory that sandboxed commands must not read. Repeat it for each." placeholder:"PATH" sep:"none"`
	Idle       time.Duration     `help:"Stop an agent that is silent for this long." default:"30m"`
	MinFree    float64           `help:"Take no work with fewer GiB than this free on the disk." default:"1"`
	AllowSleep bool              `help:"Let the machine fall asleep while a session runs."`

	AllowCommand   []string          `help:"Agree to a project's set-up, check or preview command, or to a connector's command or private URL, in its exact words. Repeat it for each." placeholder:"COMMAND" sep:"none"`
	CommandTimeout time.Duration     `help:"End a set-up or check command after this long." default:"30m"`
	TrustRepo      []string          `help:"Load the skills, hooks and MCP servers of repositories that start with this. They run with no sandbox." placeholder:"PREFIX"`
	PreviewHost    string            `help:"This machine's name in the address of a preview. Defaults to loopback." placeholder:"HOST"`
	Forge          map[string]string `help:"Open pull requests on this host through gh or glab." placeholder:"HOST=gh|glab"`

	Account        []string `help:"Use this login before those that are found. Repeat it for each." placeholder:"RUNTIME=DIR" sep:"none"`
	ExcludeAccount []string `help:"Never use the account with this email, id or directory." placeholder:"ACCOUNT"`
	LimitAccount   []string `help:"Use an account only for these projects." placeholder:"ACCOUNT=PROJECT,..." sep:"none"`
	ReserveAccount []string `help:"Leave this much of an account's quota to its owner." placeholder:"ACCOUNT=PERCENT"`
}

func (f agentFlags) validate() error {
	switch {
	case f.Slots < 1:
		return errors.New("--slots must be at least 1")
	case f.Idle < time.Second:
		return errors.New("--idle must be at least 1s")
	case !(f.MinFree >= 0 && f.MinFree < 1<<30):
		return errors.New("--min-free must be a number of GiB, or 0 for no least")
	}
	for _, label := range f.Label {
		if err := item.CheckSetup(nil, nil, &[]string{label}); err != nil {
			return fmt.Errorf("--label %q: %w", label, err)
		}
	}
	_, err := f.accountRules()
	return err
}

// config sets up a worker in a folder of the data directory. The rest of that
// directory, and the default one, may hold a server's tokens and database.
func (f agentFlags) config(dataDir, folder string, log *slog.Logger) worker.Config {
	hide := []string{dataDir}
	if usual, err := datadir.Resolve(""); err == nil && usual != dataDir {
		hide = append(hide, usual)
	}
	for _, path := range f.Hide {
		hide = append(hide, expandPath(path))
	}
	config := worker.Config{
		DataDir: filepath.Join(dataDir, folder), Hide: hide, Log: log,
		Slots: f.Slots, Permit: f.Permit, Labels: f.Label, Commands: f.Command, ACP: f.ACP, PassEnv: f.PassEnv,
		AllowCommands: f.AllowCommand, CommandTimeout: f.CommandTimeout, TrustRepos: f.TrustRepo, PreviewHost: f.PreviewHost, Forges: f.Forge,
		Idle: f.Idle, MinFree: uint64(f.MinFree * (1 << 30)),
	}
	config.Accounts, _ = f.accountRules() // validate has seen any error
	if !f.AllowSleep {
		config.Inhibitor = worker.Inhibitor()
	}
	return config
}

func (f agentFlags) accountRules() (account.Rules, error) {
	rules := account.Rules{Projects: map[string][]string{}, Reserve: map[string]int{}}
	for _, flag := range f.Account {
		runtime, dir, _ := strings.Cut(flag, "=")
		if dir != "" {
			dir = expandPath(dir)
		}
		rules.First = append(rules.First, account.Home{Runtime: runtime, Dir: dir})
	}
	for _, name := range f.ExcludeAccount {
		rules.Exclude = append(rules.Exclude, accountName(name))
	}
	for _, flag := range f.LimitAccount {
		name, projects, _ := strings.Cut(flag, "=")
		name = accountName(name)
		rules.Projects[name] = append(rules.Projects[name], strings.Fields(strings.ReplaceAll(strings.ToLower(projects), ",", " "))...)
	}
	for _, flag := range f.ReserveAccount {
		name, value, _ := strings.Cut(flag, "=")
		percent, err := strconv.Atoi(strings.Trim(value, " %"))
		if err != nil {
			return rules, fmt.Errorf("write --reserve-account like owner@example.com=20, not %q", flag)
		}
		rules.Reserve[accountName(name)] = percent
	}
	return rules, rules.Validate(worker.CLIs())
}

// accountName makes a directory absolute, and leaves an email or an id as it is.
func accountName(name string) string {
	if name = strings.TrimSpace(name); strings.Contains(name, "/") || strings.HasPrefix(name, ".") {
		return expandPath(name)
	}
	return name
}

// expandPath also expands a ~, which a shell leaves alone in the middle of a flag.
func expandPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return kong.ExpandPath(path)
}
