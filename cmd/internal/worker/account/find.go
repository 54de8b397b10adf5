// Package account finds the model logins on this machine and shares sessions
// among them. It reads who is signed in, and never a credential.
package account

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// Account is one account with a provider, however many directories hold it.
type Account struct {
	agent.Login

	CLI      agent.CLI
	Dirs     []string // none for a key, or for whatever the CLI finds by itself
	Key      string   // the variable that holds it, if it is a key
	Missing  bool     // the owner named its directory, and nobody is signed in there
	Assumed  bool     // no login was found, but the CLI may have a way of its own
	Excluded bool

	limits  [][]string
	reserve float64
}

// Dir gives the directory to use, which may be empty.
func (a Account) Dir() string {
	if len(a.Dirs) == 0 {
		return ""
	}
	return a.Dirs[0]
}

// find gives at least one account of the CLI's. A key takes the place of logins,
// as it does in the CLI itself.
func (p *Pool) find(cli agent.CLI) []Account {
	for _, variable := range cli.KeyVariables {
		if key := agent.Getenv(p.Env, variable); key != "" {
			return []Account{{CLI: cli, Key: variable, Login: standIn("key", key)}}
		}
	}
	var found []Account
	named, others := p.homes(cli)
	for _, dir := range slices.Concat(named, others) {
		login, signedIn := cli.Login(dir)
		if !signedIn {
			login = standIn("dir", p.Host+dir)
		}
		if i := slices.IndexFunc(found, func(a Account) bool { return a.ID == login.ID }); i >= 0 {
			found[i].Dirs = append(found[i].Dirs, dir)
		} else if signedIn || slices.Contains(named, dir) {
			found = append(found, Account{CLI: cli, Login: login, Dirs: []string{dir}, Missing: !signedIn})
		}
	}
	if found == nil {
		return []Account{{CLI: cli, Assumed: true, Login: standIn("host", p.Host+agent.Getenv(p.Env, "HOME"))}}
	}
	return found
}

// homes lists where logins may be: the directories that the owner named, and the rest.
func (p *Pool) homes(cli agent.CLI) (named, others []string) {
	for _, home := range p.Rules.First {
		if home.Runtime == cli.Name {
			named = append(named, home.Dir)
		}
	}
	if dir := agent.Getenv(p.Env, cli.HomeVariable); filepath.IsAbs(dir) {
		others = append(others, filepath.Clean(dir))
	}
	home := agent.Getenv(p.Env, "HOME")
	files, _ := os.ReadDir(home) // without a home there are no logins in it
	for _, file := range files {
		if file.Name() == cli.Home || strings.HasPrefix(file.Name(), cli.Home+"-") {
			others = append(others, filepath.Join(home, file.Name()))
		}
	}
	return named, slices.DeleteFunc(others, func(dir string) bool { return slices.Contains(named, dir) })
}

// Homes lists every directory that may hold a login, used or not.
func (p *Pool) Homes() []string {
	var all []string
	for _, cli := range p.CLIs {
		named, others := p.homes(cli)
		all = slices.Concat(all, named, others)
	}
	return all
}

// standIn makes an id for what the provider has given none.
func standIn(kind, secret string) agent.Login {
	return agent.Login{ID: fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(secret)))}
}

// lastChange gives the latest time at which signing in could have written to a directory.
func lastChange(dir string) (last time.Time) {
	files, _ := os.ReadDir(dir) // a key has no directory
	for _, file := range files {
		if info, err := file.Info(); err == nil && filepath.Ext(file.Name()) == ".json" && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

func sameDir(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return filepath.IsAbs(b) && (a == filepath.Clean(b) || firstErr == nil && secondErr == nil && os.SameFile(first, second))
}
