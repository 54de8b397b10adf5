package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

const (
	loginPatience = 10 * time.Minute
	loginPoll     = time.Second
)

// Login signs a terminal in. It listens on no port, so the browser may be on any machine.
type Login struct {
	Server    string `arg:"" optional:"" name:"url" help:"The server's URL."`
	URL       string `help:"The server's URL, as a flag." placeholder:"URL"`
	Workspace string `help:"The workspace to offer first." placeholder:"SLUG"`
	Data      string `help:"The data directory, where the login is kept." placeholder:"DIR" type:"path"`
	Output
}

// Run prints a link, and waits until somebody has approved it.
func (c *Login) Run(ctx context.Context) error {
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return err
	}
	logins, _ := datadir.SavedLogin(dir) // those that can't be read are replaced
	server := strings.TrimRight(cmp.Or(c.Server, c.URL, logins.URL), "/")
	if local, err := (&Target{Data: dir}).localServer(); server == "" && err == nil {
		server = local.PublicURL
	}
	if server == "" {
		return errors.New("name the server: intray login https://intray.example.com")
	}
	if err := CheckURL(server); err != nil {
		return err
	}
	secret, key := api.NewLogin()
	client := &api.Client{URL: server, Token: secret}
	if _, err := client.Me(ctx); api.StatusOf(err) != http.StatusUnauthorized {
		return cmp.Or(err, fmt.Errorf("%s is not an Intray server", server))
	}

	host, _ := os.Hostname() // without one, the person names the token
	query := url.Values{"key": {key.String()}, "name": {host}}
	if c.Workspace != "" {
		query.Set("w", c.Workspace)
	}
	link := server + api.LoginPath + "?" + query.Encode()
	prompt := os.Stdout
	if c.JSON {
		prompt = os.Stderr
	}
	fmt.Fprintf(prompt, "Open this in a browser, on any machine, and check that it shows %s:\n\n  %s\n\n", key.Code(), link)
	openBrowser(ctx, link)

	me, err := awaitApproval(ctx, client)
	if err != nil {
		return err
	}
	login := datadir.Login{URL: server, Workspace: me.Workspace, Token: secret, TokenID: me.ID}
	if err := datadir.SaveLogins(dir, logins.With(login)); err != nil {
		return err
	}
	if old := logins.Find(server, me.Workspace); old.Token != "" {
		if err := Revoke(ctx, old); err != nil {
			remark("intray: of the login before this one, %s", err)
		}
	}
	return c.print(me, func(w io.Writer) { fmt.Fprintf(w, "Signed in to %s as %s.\n", me.Workspace, api.OneLine(me.Name)) })
}

// awaitApproval tries the token until the server knows it, through any outage.
func awaitApproval(ctx context.Context, client *api.Client) (api.Identity, error) {
	ctx, cancel := context.WithTimeout(ctx, loginPatience)
	defer cancel()
	for tick := time.Tick(loginPoll); ; {
		select {
		case <-ctx.Done():
			return api.Identity{}, errors.New("the terminal was not signed in; run intray login again")
		case <-tick:
		}
		if me, err := client.Me(ctx); err == nil {
			return me, nil
		}
	}
}

// openBrowser opens a link if this machine has the user's screen. The link has
// been printed, so a failure needs no word.
func openBrowser(ctx context.Context, link string) {
	opener := "xdg-open"
	switch {
	case os.Getenv("SSH_CONNECTION") != "":
		return
	case runtime.GOOS == "darwin":
		opener = "open"
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return
	}
	_ = exec.CommandContext(context.WithoutCancel(ctx), opener, link).Start()
}

// Logout ends the saved logins.
type Logout struct {
	Data string `help:"The data directory, where the login is kept." placeholder:"DIR" type:"path"`
	Output
}

// Run forgets them, even if a server can't be told.
func (c *Logout) Run(ctx context.Context) error {
	dir, logins, err := savedLogins(c.Data)
	if err != nil || len(logins.All()) == 0 {
		return c.done(err)
	}
	for _, login := range logins.All() {
		err = errors.Join(err, Revoke(ctx, login))
	}
	return c.done(errors.Join(err, datadir.ForgetLogins(dir)))
}

// Revoke ends a token that this machine is about to forget.
func Revoke(ctx context.Context, login datadir.Login) error {
	client := api.Client{URL: login.URL, Workspace: login.Workspace, Token: login.Token}
	if err := client.RevokeToken(ctx, login.TokenID); err != nil && api.StatusOf(err) != http.StatusUnauthorized {
		return fmt.Errorf("the token is forgotten here but may still work; revoke it at %s/w/%s/tokens: %w", login.URL, login.Workspace, err)
	}
	return nil
}
