// Package remote holds the commands that call a server over HTTP.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

// Target is the flags that select a server. The token itself is no flag, since
// any user of the machine can read a command line.
type Target struct {
	URL       string `group:"server" help:"The server. Defaults to the login's, else the local one." placeholder:"URL"`
	TokenFile string `group:"server" help:"A file that holds the token, in place of INTRAY_TOKEN." placeholder:"FILE" type:"path"`
	Workspace string `group:"server" help:"The workspace's slug. Defaults to the token's." placeholder:"SLUG"`
	Data      string `group:"server" help:"The data directory." placeholder:"DIR" type:"path"`
}

// common is the flags of every command that calls a server and prints.
type common struct {
	Output
	Target
}

// byName is the arguments of a command on one thing.
type byName struct {
	Name string `arg:"" help:"Its name."`
	common
}

// byID is byName for a thing that has no name.
type byID struct {
	ID string `arg:"" help:"Its id."`
	common
}

// ProvideClient lets a command's Run take the client as an argument.
func (t *Target) ProvideClient(ctx context.Context) (*api.Client, error) { return t.Connect(ctx) }

// Client addresses the server without calling it. Its token is the one that the
// user gave, and may be empty.
func (t *Target) Client() (*api.Client, error) {
	client, _, err := t.address()
	return client, err
}

// Connect gives a client that is ready to call, and that rides out a restart. Without
// a token it takes a saved login's or, if no URL is given either, the local server's own.
func (t *Target) Connect(ctx context.Context) (*api.Client, error) {
	if client, err := t.loggedIn(); client != nil || err != nil {
		return client, err
	}
	client, local, err := t.address()
	if err != nil {
		return nil, err
	}
	if client.Token == "" {
		client.Token, client.Workspace = local.Token, cmp.Or(client.Workspace, local.Workspace)
	}
	if client.Token == "" {
		return nil, errors.New("a server's URL needs a token: run intray login, set INTRAY_TOKEN or give --token-file")
	}
	var transport persistent
	if t.URL == "" {
		transport.local, _ = datadir.Resolve(t.Data) // address has done so already
	}
	client.HTTP = &http.Client{Transport: transport}
	if client.Workspace == "" {
		me, err := client.Me(ctx)
		if err != nil {
			return nil, err
		}
		client.Workspace = me.Workspace
	}
	return client, nil
}

// loggedIn gives a saved login's client, or nil if there is none or the user asks for another token or server.
func (t *Target) loggedIn() (*api.Client, error) {
	if token, err := t.token(); token != "" || err != nil {
		return nil, err
	}
	_, logins, err := savedLogins(t.Data)
	server := cmp.Or(strings.TrimRight(t.URL, "/"), logins.URL)
	if err != nil || t.URL+t.Workspace+logins.Token == "" {
		return nil, err
	}
	login := logins.Find(server, t.Workspace)
	if login.Token == "" && server != "" {
		login = logins.Find(server, "") // the server will say that it is not this token's workspace
	}
	if login.Token == "" {
		return nil, nil
	}
	return &api.Client{URL: login.URL, Workspace: cmp.Or(t.Workspace, login.Workspace), Token: login.Token, HTTP: &http.Client{Transport: persistent{}}}, nil
}

func savedLogins(data string) (dir string, logins datadir.Logins, err error) {
	if dir, err = datadir.Resolve(data); err == nil {
		logins, err = datadir.SavedLogin(dir)
	}
	return dir, logins, err
}

// address leaves local at its zero value if the user gave a URL.
func (t *Target) address() (client *api.Client, local datadir.Server, err error) {
	client = &api.Client{URL: t.URL, Workspace: t.Workspace}
	if client.Token, err = t.token(); err != nil {
		return nil, local, err
	}
	if t.URL != "" {
		return client, local, CheckURL(t.URL)
	}
	local, err = t.localServer()
	client.URL = local.URL
	return client, local, err
}

func (t *Target) token() (string, error) {
	if t.TokenFile == "" {
		return strings.TrimSpace(os.Getenv("INTRAY_TOKEN")), nil
	}
	file, err := os.Open(t.TokenFile)
	if err != nil {
		return "", fmt.Errorf("read the token: %w", err)
	}
	defer file.Close()
	text, err := readText(file)
	if err != nil {
		return "", fmt.Errorf("read the token in %s: %w", t.TokenFile, err)
	}
	words := strings.Fields(text)
	if len(words) != 1 {
		return "", fmt.Errorf("%s must hold one token and nothing else", t.TokenFile)
	}
	return words[0], nil
}

func (t *Target) localServer() (datadir.Server, error) {
	dir, err := datadir.Resolve(t.Data)
	if err != nil {
		return datadir.Server{}, err
	}
	if !datadir.Running(dir) {
		return datadir.Server{}, fmt.Errorf("no server is running on %s: start one with `intray serve`, "+
			"give its directory with --data, or set INTRAY_URL and INTRAY_TOKEN", dir)
	}
	return datadir.LastServer(dir)
}

// CheckURL refuses what can't be a server's address.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.ContainsAny(address, "?#") || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%q is not a server's URL: write it like https://intray.example.com", address)
	}
	return nil
}
