package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/intray/intray/cmd/internal/cli/connect"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server/api"
)

type connectCommand struct {
	Runtime string `arg:"" enum:"claude,codex" help:"claude or codex."`
	Observe bool   `help:"Also show its sessions on your inbox page, to you alone."`
	remote.Target
}

func (c *connectCommand) Run(ctx context.Context, person *api.Client) error {
	connection, err := connectionOf(c.Data, c.Runtime)
	if err != nil {
		return err
	}
	var program string
	if c.Observe {
		if program, err = ownPath(); err != nil {
			return err
		}
	}
	changed, err := connection.Connect(ctx, person, program)
	if err != nil {
		return err
	}
	news := "%s is connected to %s. Sessions that start from now have the tools and the skill.\n"
	if !changed {
		news = "%s is already connected to %s. Nothing was changed.\n"
	}
	fmt.Print(remote.Printable(fmt.Sprintf(news, connection.Title, connection.Workspace)))
	switch {
	case !c.Observe:
		fmt.Println("They are not observed. For that, add --observe.")
	case c.Runtime == api.RuntimeCodex:
		fmt.Println("They show on your inbox page once you have trusted the hooks: type /hooks in Codex.")
	default:
		fmt.Println("They show on your inbox page, to you alone.")
	}
	return nil
}

func connectionOf(data, runtime string) (*connect.Connection, error) {
	dir, err := datadir.Resolve(data)
	if err != nil {
		return nil, err
	}
	place, err := connect.Locate(runtime)
	if err != nil {
		return nil, err
	}
	return connect.At(dir, place)
}

type disconnectCommand struct {
	Runtime string `arg:"" optional:"" enum:"claude,codex,all" default:"all" help:"claude, codex or all."`
	Data    string `help:"The data directory, where connections are kept." placeholder:"DIR" type:"path"`
}

func (c *disconnectCommand) Run(ctx context.Context) error {
	connections, err := c.connections()
	if err == nil && len(connections) == 0 {
		fmt.Println("Nothing is connected.")
	}
	for _, connection := range connections {
		if failure := connection.Disconnect(ctx); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", connection.Title, failure))
			continue
		}
		fmt.Println(remote.Printable(fmt.Sprintf("Disconnected %s from %s.", connection.Title, connection.Workspace)))
	}
	return err
}

func (c *disconnectCommand) connections() ([]*connect.Connection, error) {
	if c.Runtime != "all" {
		connection, err := connectionOf(c.Data, c.Runtime)
		if err != nil || connection.Token == "" {
			return nil, err
		}
		return []*connect.Connection{connection}, nil
	}
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return nil, err
	}
	return connect.All(dir)
}

type observeCommand struct {
	Connection string `arg:"" help:"The connection's directory."`
	State      string `arg:"" help:"What the event means for the session."`
	At         string `arg:"" help:"When it came."`
}

func (c *observeCommand) Run(ctx context.Context) error {
	return connect.Observe(ctx, c.Connection, c.State, c.At, os.Stdin)
}
