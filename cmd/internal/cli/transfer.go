package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/server/transfer"
)

type exportCommand struct {
	File string `arg:"" optional:"" help:"Where to write it; - is standard output. Defaults to the workspace's slug and the time."`
	remote.Output
	remote.Target
}

// Run prints the file's name. It checks the archive as it arrives, so a broken download leaves no file.
func (c *exportCommand) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	path := cmp.Or(c.File, transfer.FileName(client.Workspace))
	err = saveArchive(path, archive.KindWorkspace, func(w io.Writer) error {
		return client.Export(ctx, func(download io.Reader) error {
			r, err := archive.NewReader(io.TeeReader(download, w))
			if err != nil {
				return err
			}
			return r.Verify()
		})
	})
	switch {
	case err != nil || path == standardStream:
		return err
	case c.JSON:
		return json.NewEncoder(os.Stdout).Encode(map[string]string{"file": path})
	}
	_, err = fmt.Println(path)
	return err
}

type adminImportCommand struct {
	File     string        `arg:"" help:"What intray export wrote; - is standard input."`
	Owner    string        `help:"Who owns the new workspace." required:"" placeholder:"ADDRESS" env:"-"`
	As       string        `help:"The new workspace's slug. Defaults to the exported one's." placeholder:"SLUG" env:"-"`
	Members  string        `help:"Whether the export's other members come too: all or none." enum:",all,none" default:"" placeholder:"WHO" env:"-"`
	Database databaseFlags `embed:""`
}

func (c *adminImportCommand) Run(ctx context.Context) error {
	return withArchive(c.File, archive.KindWorkspace, func(r *archive.Reader) error {
		terms := transfer.Terms{Slug: cmp.Or(c.As, r.Header.Slug), Owner: strings.TrimSpace(c.Owner), Members: c.Members == "all"}
		if others := transfer.Others(r.Header.Members, terms.Owner); len(others) > 0 && c.Members == "" {
			return errUndecided(others)
		}
		return c.Database.withDatabase(ctx, borrowExisting, func(d database) error {
			made, err := transfer.Import(ctx, d.pool, r, terms)
			if errors.Is(err, transfer.ErrTaken) {
				return fmt.Errorf("this server has a workspace %s, and an import always makes a new one: name it with --as", terms.Slug)
			}
			if err != nil {
				return err
			}
			say("Imported the workspace %s, with %d items. Its work and its schedules are paused, and no secret came with it, not even a hook's.\n"+
				"Look over its projects' commands, its agents and its queue before you resume it on the Workers page.", terms.Slug, made.Items)
			for _, m := range made.Unverified {
				say("The email %q is unverified. That member signs in with: intray admin link --person %s", m.Email, m.ID)
			}
			sayUnknown(made.Unknown)
			return nil
		})
	})
}

func errUndecided(others []archive.Member) error {
	var list strings.Builder
	for _, m := range others {
		fmt.Fprintf(&list, "  %q, %.20q%s\n", m.Email, m.Role, map[bool]string{false: ", unverified"}[m.Verified])
	}
	return fmt.Errorf("the export says that these people are members too:\n%s"+
		"Give --members all if you vouch for that, which adds the accounts with those verified emails. "+
		"With --members none, their open items go to the team", &list)
}
