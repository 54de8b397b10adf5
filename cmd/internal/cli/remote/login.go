package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
}

// Run prints a link, and waits until somebody has approved it.
func (c *Login) Run(ctx context.Context) error {
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return err
	}
	old, _ := datadir.SavedLogin(dir) // one that can't be read is replaced
	server := strings.TrimRight(cmp.Or(c.Server, c.URL, old.URL), "/")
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
	fmt.Printf("Open this in a browser, on any machine, and check that it shows %s:\n\n  %s\n\n", key.Code(), link)
	openBrowser(ctx, link)

	me, err := awaitApproval(ctx, client)
	if err != nil {
		return err
	}
	if err := datadir.SaveLogin(dir, datadir.Login{URL: server, Workspace: me.Workspace, Token: secret, TokenID: me.ID}); err != nil {
		return err
	}
	fmt.Println(Printable(fmt.Sprintf("Signed in to %s as %s.", me.Workspace, me.Name)))
	if old.Token != "" {
		if err := revoke(ctx, old); err != nil {
			fmt.Fprintln(os.Stderr, "intray: of the login before this one,", Printable(err.Error()))
		}
	}
	return nil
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

// Logout ends a saved login.
type Logout struct {
	Data string `help:"The data directory, where the login is kept." placeholder:"DIR" type:"path"`
}

// Run forgets the login, even if its server can't be told.
func (c *Logout) Run(ctx context.Context) error {
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return err
	}
	login, err := datadir.SavedLogin(dir)
	if err != nil || login.Token == "" {
		return err
	}
	return errors.Join(revoke(ctx, login), datadir.ForgetLogin(dir))
}

func revoke(ctx context.Context, login datadir.Login) error {
	client := api.Client{URL: login.URL, Workspace: login.Workspace, Token: login.Token}
	if err := client.RevokeToken(ctx, login.TokenID); err != nil && api.StatusOf(err) != http.StatusUnauthorized {
		return fmt.Errorf("the token is forgotten here but may still work; revoke it at %s/w/%s/tokens: %w", login.URL, login.Workspace, err)
	}
	return nil
}
