package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/db/private"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/audit"
)

type adminCommand struct {
	Token  adminTokenCommand  `cmd:"" help:"Print a personal token, creating the person, workspace and membership if missing."`
	Link   adminLinkCommand   `cmd:"" help:"Print a single-use sign-in link."`
	Verify adminVerifyCommand `cmd:"" help:"Vouch for the email of somebody who was invited."`

	Backup  adminBackupCommand  `cmd:"" help:"Write the whole database to a file, even while it is in use."`
	Restore adminRestoreCommand `cmd:"" help:"Fill a database from a backup."`
	Import  adminImportCommand  `cmd:"" help:"Make a new workspace from what intray export wrote."`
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
		detail := fmt.Sprintf("A personal token [%s] for %s, who is %s here", token.ID, member.Email, member.Role)
		if err := audit.Record(ctx, d.pool, audit.Operator(member.WorkspaceID), "token.create", detail); err != nil {
			return err
		}
		_, err = fmt.Println(token.Secret)
		return err
	})
}

type adminLinkCommand struct {
	Email     string        `help:"Whom the link signs in, by their verified email." placeholder:"ADDRESS"`
	Person    string        `help:"Whom the link signs in, by their id. It wins over --email." placeholder:"ID"`
	PublicURL string        `help:"The address that browsers use. Defaults to the local server's." placeholder:"URL"`
	Database  databaseFlags `embed:""`
}

func (c *adminLinkCommand) Validate() error {
	if c.Email == "" && c.Person == "" {
		return errors.New("say whom the link signs in, with --email or --person")
	}
	return checkPublicURL(c.PublicURL)
}

func (c *adminLinkCommand) Run(ctx context.Context) error {
	return c.Database.withDatabase(ctx, borrowExisting, func(d database) (err error) {
		var local datadir.Server
		if d.postgres != nil {
			if local, err = datadir.LastServer(d.dir); err != nil {
				return err
			}
		}
		personID, err := account.Find(ctx, d.pool, c.Email, c.Person)
		if err != nil {
			return err
		}
		if err := audit.RecordEverywhere(ctx, d.pool, personID, "link.create", "By the operator"); err != nil {
			return err
		}
		link, err := signInLink(ctx, d, cmp.Or(c.PublicURL, local.PublicURL, "http://"+defaultAddr), personID)
		if err != nil {
			return err
		}
		_, err = fmt.Println(link)
		return err
	})
}

type adminVerifyCommand struct {
	Person   string        `help:"Their id, from the Members page." required:"" placeholder:"ID"`
	Email    string        `help:"The address that you know to be theirs." required:"" placeholder:"ADDRESS"`
	Database databaseFlags `embed:""`
}

func (c *adminVerifyCommand) Run(ctx context.Context) error {
	return c.Database.withDatabase(ctx, borrowExisting, func(d database) error { return account.Verify(ctx, d.pool, c.Person, c.Email) })
}

// borrowExisting keeps a mistyped directory from getting a new, empty database.
func borrowExisting(ctx context.Context, config private.Config) (*private.Server, error) {
	if !private.Exists(config.Dir) {
		return nil, fmt.Errorf("there is no database in %s: give the server's --data or --database-url", config.Dir)
	}
	return private.Borrow(ctx, config)
}
