package worker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/acp"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/forge"
	"github.com/intray/intray/server/api"
)

// Permit is the most that agents may do unasked on this machine.
type Permit = agent.Permit

// The permits, narrowest first.
const (
	PermitAsk     = agent.PermitAsk
	PermitSandbox = agent.PermitSandbox
	PermitAll     = agent.PermitAll
)

var hostName = regexp.MustCompile(`^([\w.-]+|[[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:]*)$`)

// Config is what a worker needs. URL, Token and DataDir are required.
type Config struct {
	URL       string
	Workspace string // defaults to the token's
	Token     string
	DataDir   string // checkouts and the spool; one worker at a time may use it
	Slots     int    // sessions at once; defaults to 1
	Permit    Permit // defaults to PermitSandbox

	// MoreTokens are for further workspaces of the same server, which share the slots.
	MoreTokens []string
	Labels     []string
	Accounts   account.Rules

	Idle            time.Duration // how long an agent may be silent; defaults to 30 minutes
	ParkAfter       time.Duration // how long a permission request holds a slot; defaults to 15 minutes
	CheckpointEvery time.Duration // defaults to 30 seconds
	LookEvery       time.Duration // at logins, runtimes and the disk; defaults to api.StatusEvery
	MinFree         uint64        // with fewer bytes free on its disk, the worker takes no work
	// Inhibitor is a program and its arguments, which keep the machine awake until its input ends.
	Inhibitor []string

	// AllowRepos, if not empty, holds the only prefixes that are cloned.
	AllowRepos []string
	// AllowLocalRepos admits paths on this machine beside https and ssh remotes.
	AllowLocalRepos bool

	// TrustRepos holds prefixes of the repositories whose own skills, hooks and MCP servers agents load.
	TrustRepos []string
	// AllowCommands holds projects' and connectors' commands, in their exact words, that need no yes on the server.
	AllowCommands  []string
	CommandTimeout time.Duration     // for a set-up or a check; defaults to 30 minutes
	PreviewHost    string            // in a preview's address; defaults to a name for loopback
	Forges         map[string]string // gh or glab, by host, beyond github.com and gitlab.com

	Commands map[string]string // runtime names, and the programs that they run
	ACP      string            // the command line of an agent that speaks the Agent Client Protocol
	PassEnv  []string          // variables that agents get beyond the allow-list
	Log      *slog.Logger      // defaults to slog.Default

	// Hide names files and directories, beside DataDir, that sandboxed commands
	// must not read, such as a token file or a server's data.
	Hide []string
	// Env is the worker's own environment. It defaults to the process's.
	Env []string
}

// settled returns the configuration with its defaults filled in, or says what
// is wrong with it.
func (c Config) settled() (Config, error) {
	c.Slots = cmp.Or(c.Slots, 1)
	c.Permit = cmp.Or(c.Permit, PermitSandbox)
	c.Idle = cmp.Or(c.Idle, 30*time.Minute)
	c.ParkAfter = cmp.Or(c.ParkAfter, 15*time.Minute)
	c.CheckpointEvery = cmp.Or(c.CheckpointEvery, 30*time.Second)
	c.LookEvery = cmp.Or(c.LookEvery, api.StatusEvery)
	c.CommandTimeout = cmp.Or(c.CommandTimeout, 30*time.Minute)
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Env == nil {
		c.Env = os.Environ()
	}
	server, err := url.Parse(c.URL)
	switch {
	case err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https":
		return c, errors.New("a worker needs the server's URL: pass --url, starting with https:// or http://")
	case c.Token == "":
		return c, errors.New("a worker needs a worker token: pass --token-file or set INTRAY_TOKEN")
	case c.DataDir == "":
		return c, errors.New("a worker needs a data directory: pass --data")
	case c.Slots < 0:
		return c, fmt.Errorf("a worker can't have %d slots: pass --slots 1 or more", c.Slots)
	case c.Idle < 0:
		return c, errors.New("--idle must be a length of time, such as 30m")
	case c.CommandTimeout < 0:
		return c, errors.New("--command-timeout must be a length of time, such as 30m")
	case c.PreviewHost != "" && !hostName.MatchString(c.PreviewHost):
		return c, errors.New("--preview-host must be a host's name or address, with no scheme and no port")
	case c.Workspace != "" && len(c.MoreTokens) > 0:
		return c, errors.New("each of several tokens has its own workspace: leave out --workspace")
	case !slices.Contains(permits(), c.Permit):
		return c, fmt.Errorf("there is no permit %q: choose ask, sandbox or all", c.Permit)
	}
	// Cookies ignore ports, so a preview under the server's name would be sent the reader's.
	if server.Hostname() == "localhost" {
		c.PreviewHost = cmp.Or(c.PreviewHost, "127.0.0.1")
	}
	c.PreviewHost = cmp.Or(c.PreviewHost, "localhost")
	if c.Commands, err = findCommands(c.Commands); err != nil {
		return c, err
	}
	if c.ACP != "" {
		_, err = acp.Parse(c.ACP, c.Env)
	}
	return c, cmp.Or(err, c.repoPolicy().Validate(), checkout.Policy{Prefixes: c.TrustRepos}.Validate(), forge.Validate(c.Forges), c.Accounts.Validate(CLIs()))
}

// Tokens gives one for each workspace.
func (c Config) Tokens() []string { return slices.Concat([]string{c.Token}, c.MoreTokens) }

func (c Config) accountPool() *account.Pool {
	host, _ := os.Hostname() // it only tells apart logins that have no id
	return &account.Pool{CLIs: CLIs(), Env: AgentEnv(c.Env, c.PassEnv), Host: host, Rules: c.Accounts}
}

func (c Config) repoPolicy() checkout.Policy {
	return checkout.Policy{Prefixes: c.AllowRepos, Local: c.AllowLocalRepos}
}

func (c Config) trusts(repo string) bool {
	_, _, err := checkout.Policy{Prefixes: c.TrustRepos}.Locate(repo)
	return len(c.TrustRepos) > 0 && err == nil
}

// findCommands makes the paths absolute, since commands run in other directories.
func findCommands(commands map[string]string) (map[string]string, error) {
	reserved := append(api.AgentRuntimes(), api.RuntimeAuto, api.RuntimeExample, api.RuntimeMerge, api.RuntimePerson, "")
	found := make(map[string]string, len(commands))
	for name, program := range commands {
		if slices.Contains(reserved, name) {
			return nil, fmt.Errorf("a command can't be named %q: choose another name", name)
		}
		path, err := exec.LookPath(program)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, fmt.Errorf("find the program of command %q: %w", name, err)
		}
		found[name] = path
	}
	return found, nil
}
