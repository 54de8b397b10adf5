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
	"slices"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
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

// Config is what a worker needs. URL, Token and DataDir are required.
type Config struct {
	URL       string
	Workspace string // defaults to the token's
	Token     string
	DataDir   string // checkouts and the spool; one worker at a time may use it
	Slots     int    // sessions at once; defaults to 1
	Permit    Permit // defaults to PermitSandbox

	// AllowRepos, if not empty, holds the only prefixes that are cloned.
	AllowRepos []string
	// AllowLocalRepos admits paths on this machine beside https and ssh remotes.
	AllowLocalRepos bool

	Commands map[string]string // runtime names, and the programs that they run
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
	case !slices.Contains([]Permit{PermitAsk, PermitSandbox, PermitAll}, c.Permit):
		return c, fmt.Errorf("there is no permit %q: choose ask, sandbox or all", c.Permit)
	}
	if c.Commands, err = findCommands(c.Commands); err != nil {
		return c, err
	}
	return c, c.repoPolicy().Validate()
}

func (c Config) repoPolicy() checkout.Policy {
	return checkout.Policy{Prefixes: c.AllowRepos, Local: c.AllowLocalRepos}
}

// findCommands makes the paths absolute, since commands run in other directories.
func findCommands(commands map[string]string) (map[string]string, error) {
	reserved := append(api.AgentRuntimes(), api.RuntimeAuto, api.RuntimeExample, "")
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
