// Package connect adds Intray to a person's own agent CLI, and takes it out again:
// an MCP server, a skill and, if they like, hooks that report their sessions.
package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server/api"
)

// Connect brings the CLI's files up to date, with a token of the person's making,
// and reports whether that changed anything. Hooks run program; with none there
// are no hooks. After an error the files are as they were.
func (c *Connection) Connect(ctx context.Context, person *api.Client, program string) (changed bool, err error) {
	fresh, url := c.Token == "", strings.TrimRight(person.URL, "/")
	if !fresh && (c.URL != url || c.Workspace != person.Workspace) {
		return false, fmt.Errorf("%s is connected to %s at %s: run intray disconnect %s first", c.Title, c.Workspace, c.URL, c.Runtime)
	}
	c.Login = datadir.Login{URL: url, Workspace: person.Workspace, Token: c.Token, TokenID: c.TokenID}
	files, err := c.plan(wanted{tools: true, program: program})
	if err != nil {
		return false, err
	}
	if err := c.ensureToken(ctx, person); err != nil {
		return false, err
	}
	// The record comes first, so that disconnect can undo a run that was cut short.
	if err = c.makeDirs(files); err == nil {
		changed, err = c.save()
	}
	if err == nil {
		err = writeAll(files)
	}
	if err != nil && fresh {
		return false, errors.Join(err, c.end(context.WithoutCancel(ctx)))
	}
	return changed || len(files) > 0, err
}

// ensureToken keeps a token that still works.
func (c *Connection) ensureToken(ctx context.Context, person *api.Client) error {
	me, err := person.Me(ctx)
	if err != nil {
		return err
	}
	if c.Token != "" {
		agent, err := c.client().Me(ctx)
		if err == nil && agent.Person != me.Person {
			return fmt.Errorf("%s is connected as somebody else: run intray disconnect %s first", c.Title, c.Runtime)
		}
		if api.StatusOf(err) != http.StatusUnauthorized {
			return err
		}
	}
	host, _ := os.Hostname() // the name is only a label
	token, err := person.CreateToken(ctx, api.NewToken{Kind: "agent", Name: fmt.Sprintf("%s on %.40s (%.40s)", c.Title, host, me.Name)})
	c.Token, c.TokenID = token.Token, token.ID
	return err
}

func (c *Connection) makeDirs(files []*file) error {
	dirs := []string{c.dir}
	for _, f := range files {
		dirs = append(dirs, filepath.Dir(f.path))
	}
	for _, dir := range dirs {
		c.Made = append(missingDirs(dir), c.Made...)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// writeAll writes every file, or none.
func writeAll(files []*file) error {
	for i, f := range files {
		if err := f.write(); err != nil {
			for _, written := range files[:i] {
				err = errors.Join(err, written.revert())
			}
			return err
		}
	}
	return nil
}

// Disconnect takes out what Connect added, and revokes the token.
func (c *Connection) Disconnect(ctx context.Context) error {
	files, err := c.plan(wanted{})
	if err == nil {
		err = writeAll(files)
	}
	if err != nil {
		return err
	}
	return c.end(ctx)
}

// end forgets the token, even if its server can't be told.
func (c *Connection) end(ctx context.Context) error {
	return errors.Join(c.forget(), remote.Revoke(ctx, c.Login))
}
