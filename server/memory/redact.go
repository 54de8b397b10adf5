package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/memorydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Spellings gives a secret as a note's text would hold it, and as a title would.
func Spellings(secret string) item.Secrets {
	spellings := slices.Compact([]string{api.UnixLines(secret), api.OneLine(secret)})
	return slices.DeleteFunc(spellings, func(text string) bool { return len(text) < item.MinSecret })
}

// RedactNotes removes secrets from every version of every note, and counts those notes. It is an
// effect. Each gets a new version, so that an editor which is still open can't save a secret back.
func RedactNotes(ctx context.Context, b *ledger.Batch, who auth.Principal, secrets item.Secrets) (int, error) {
	var ids []string
	for _, secret := range secrets {
		holding, err := memorydb.New(b.DB).VersionRewrite(ctx, secret, item.Redacted, b.WorkspaceID)
		if err != nil {
			return 0, err
		}
		ids = append(ids, holding...)
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range ids {
		note, err := find(ctx, b.DB, b.WorkspaceID, id)
		if err != nil {
			return 0, err
		}
		note.Title, note.Text = secrets.From(note.Title), secrets.From(note.Text)
		note.Version, note.By, note.At = note.Version+1, access.Actor(who).Name, b.Now
		if err := store(ctx, b, "", "redacted", note); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}

// RedactDecisions removes secrets from an item's decisions. It is an effect, and follows the rewriting
// of the item's answers. Summaries go whole, since one may hold a part of a secret.
func RedactDecisions(ctx context.Context, b *ledger.Batch, id string, secrets item.Secrets) error {
	q := memorydb.New(b.DB)
	decisions, err := q.DecisionsOn(ctx, b.WorkspaceID, id)
	for _, d := range decisions {
		title := secrets.From(d.Title)
		err = cmp.Or(err, q.DecisionRewrite(ctx, title, decisionWordsOf(title, d.Text, d.Question), b.WorkspaceID, d.ID))
	}
	return err
}
