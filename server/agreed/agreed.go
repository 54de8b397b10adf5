// Package agreed keeps a teammate's edit to a named agent or a workflow off a
// person's own machine until they say yes. Meanwhile their work goes on with
// the version that they last chose. Nothing is stored for those who agree with
// the latest.
package agreed

import (
	"context"
	"errors"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/agreeddb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/ledger"
)

// Subject is an agent or a workflow. A version of one is a text that a person can read.
type Subject struct{ Kind, Name string }

// Edited records the caller's change from one version to another. An empty one stands for none.
func (s Subject) Edited(b *ledger.Batch, who auth.Principal, from, to string) {
	if from == to {
		return
	}
	edit := agreeddb.AgreedEditParams{
		WorkspaceID: b.WorkspaceID, Kind: s.Kind, Name: s.Name,
		PersonID: who.PersonID, Latest: to, Edit: b.NewID(), Editor: access.Actor(who).Name,
	}
	b.Effect(func(ctx context.Context) (err error) {
		q := agreeddb.New(b.DB)
		if from != "" {
			err = q.AgreedKeep(ctx, s.Kind, s.Name, from, b.WorkspaceID)
		}
		return errors.Join(err, q.AgreedEdit(ctx, edit))
	})
}

// Chosen records that a person has given it work as it is now, which is a yes.
func (s Subject) Chosen(b *ledger.Batch, personID string) {
	if s.Name != "" {
		b.Effect(func(ctx context.Context) error {
			return agreeddb.New(b.DB).AgreedForget(ctx, b.WorkspaceID, s.Kind, s.Name, personID)
		})
	}
}

// Kept gives the earlier version that a sponsor's work must use, or nothing for the latest. They are then asked about it.
func (s Subject) Kept(ctx context.Context, conn agreeddb.DBTX, workspaceID, sponsor string) (string, error) {
	if sponsor == "" || !auth.IsSlug(s.Name) {
		return "", nil
	}
	version, err := agreeddb.New(conn).AgreedUse(ctx, workspaceID, s.Kind, s.Name, sponsor)
	if err != nil && !db.Missing(err) {
		return "", fmt.Errorf("read the agreed version: %w", err)
	}
	return version, nil
}

// Edit is a change that waits for one person's yes.
type Edit agreeddb.AgreedListUsedRow

// Waiting lists the edits that people's work has met.
func Waiting(ctx context.Context, conn agreeddb.DBTX, workspaceID string) ([]Edit, error) {
	rows, err := agreeddb.New(conn).AgreedListUsed(ctx, workspaceID)
	if err != nil {
		return nil, fmt.Errorf("list the edits that wait for a yes: %w", err)
	}
	edits := make([]Edit, len(rows))
	for i, row := range rows {
		edits[i] = Edit(row)
	}
	return edits, nil
}

// Accept is the yes. It does nothing if there has been another edit since.
func (e Edit) Accept(ctx context.Context, b *ledger.Batch) error {
	return agreeddb.New(b.DB).AgreedForgetEdit(ctx, b.WorkspaceID, e.PersonID, e.Edit)
}
