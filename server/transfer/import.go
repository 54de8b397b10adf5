package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/roster"
)

// ErrTaken means that a workspace has the slug already.
var ErrTaken = errors.New("this server has a workspace of that slug")

// Terms are the operator's word, which alone gives anybody access.
type Terms struct {
	Slug    string
	Owner   string // an email
	Members bool   // the archive's other members are who it says
}

// Imported is the outcome of Import.
type Imported struct {
	Items      int
	Unverified []archive.Member // new accounts that no email finds, so each needs a sign-in link
	Unknown    []string         // tables that were passed over
}

// Import makes a new, paused workspace from an export, or else changes nothing.
func Import(ctx context.Context, pool *pgxpool.Pool, r *archive.Reader, terms Terms) (made Imported, err error) {
	if !auth.IsSlug(terms.Slug) {
		return made, fmt.Errorf("%.80q can't name a workspace: use %s", terms.Slug, auth.SlugRule)
	}
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		id := db.NewID()
		if _, err := authdb.New(tx).WorkspaceBySlug(ctx, terms.Slug); !db.Missing(err) {
			return cmp.Or(err, ErrTaken)
		}
		team, err := admit(ctx, tx, r.Header.Members, terms)
		if err != nil {
			return err
		}
		r.Rewrite = team.renaming()
		staged, err := archive.Stage(ctx, tx, r)
		if err != nil {
			return err
		}
		made.Unverified, made.Unknown = team.unverified(), staged.Unknown
		err = staged.Within(ctx, func() (err error) {
			if made.Items, err = inspect(ctx, tx); err != nil {
				return err
			}
			return team.dismissOthers(ctx, tx)
		})
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%.*s", auth.MaxName, cmp.Or(auth.Tidy(api.Clean(r.Header.Name)), terms.Slug))
		if _, err := tx.Exec(ctx, "INSERT INTO workspaces (id, slug, name) VALUES ($1, $2, $3)", id, terms.Slug, name); err != nil {
			return fmt.Errorf("make the workspace: %w", err)
		}
		if err := team.enrol(ctx, tx, id); err != nil {
			return err
		}
		if err := adopt(ctx, staged, id); err != nil {
			return err
		}
		detail := fmt.Sprintf("From an export of %.64q, made %s", r.Header.Slug, r.Header.Made.Format(time.RFC3339))
		return cmp.Or(
			roster.Hold{Kind: roster.Pause}.Put(ctx, fleetdb.New(tx), id),
			audit.Record(ctx, tx, audit.Operator(id), "workspace.import", detail),
			staged.Drop(ctx),
		)
	})
	return made, err
}

// adopt moves the staged rows into a workspace, whichever they say that they belong to.
func adopt(ctx context.Context, staged *archive.Staged, id string) error {
	for _, part := range travelling(staged.Tables, literal(id)) {
		if part.Name == "members" { // the terms have said who they are
			continue
		}
		// Other workspaces draw on the same sequences.
		part.Columns = slices.DeleteFunc(slices.Clone(part.Columns), func(column string) bool { return slices.Contains(part.Serials, column) })
		if err := staged.Adopt(ctx, part); err != nil {
			return err
		}
	}
	return nil
}
