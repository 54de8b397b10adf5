package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/db/private"
)

type adminCommand struct {
	Token adminTokenCommand `cmd:"" help:"Print a personal token, creating the person, workspace and membership if missing."`
	Link  adminLinkCommand  `cmd:"" help:"Print a single-use sign-in link."`
}

type adminTokenCommand struct {
	Email     string        `help:"Whose token it is." required:"" placeholder:"ADDRESS"`
	Workspace string        `help:"The workspace's slug." required:"" placeholder:"SLUG"`
	Role      auth.Role     `help:"The role of a new membership: owner, admin, member or viewer." enum:"owner,admin,member,viewer" default:"owner"`
	Database  databaseFlags `embed:""`
}

func (c *adminTokenCommand) Run(ctx context.Context) error {
	return c.Database.withDatabase(ctx, private.Borrow, func(d database) error {
		member, err := auth.Enrol(ctx, d.pool, c.Email, c.Workspace, c.Role)
		if err != nil {
			return err
		}
		token, err := auth.Issue(ctx, d.pool, auth.Grant{Member: member, Kind: auth.KindPersonal, Name: "admin token"})
		if err != nil {
			return err
		}
		_, err = fmt.Println(token.Secret)
		return err
	})
}

type adminLinkCommand struct {
	Email     string        `help:"Whom the link signs in." required:"" placeholder:"ADDRESS"`
	PublicURL string        `help:"The address that browsers use. Defaults to the local server's." placeholder:"URL"`
	Database  databaseFlags `embed:""`
}

func (c *adminLinkCommand) Validate() error { return checkPublicURL(c.PublicURL) }

func (c *adminLinkCommand) Run(ctx context.Context) error {
	return c.Database.withDatabase(ctx, borrowExisting, func(d database) (err error) {
		var local datadir.Server
		if d.postgres != nil {
			if local, err = datadir.LastServer(d.dir); err != nil {
				return err
			}
		}
		link, err := signInLink(ctx, d, cmp.Or(c.PublicURL, local.PublicURL, "http://"+defaultAddr), c.Email)
		if err != nil {
			return err
		}
		_, err = fmt.Println(link)
		return err
	})
}

// borrowExisting keeps a mistyped directory from getting a new, empty database.
func borrowExisting(ctx context.Context, config private.Config) (*private.Server, error) {
	if !private.Exists(config.Dir) {
		return nil, fmt.Errorf("there is no database in %s: give the server's --data or --database-url", config.Dir)
	}
	return private.Borrow(ctx, config)
}
