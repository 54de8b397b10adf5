package redact

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/redactdb"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/memory"
)

// notes removes a text from the workspace's notes, under the lock that their writers take, and counts those that held it.
func (s *Service) notes(ctx context.Context, who auth.Principal, text string) (int, error) {
	secrets := memory.Spellings(text)
	count, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[*int]{
		Repeatable: true,
		Decide: func(b *ledger.Batch) (*int, error) {
			count, kept := new(0), history{Queries: redactdb.New(b.DB), workspaceID: b.WorkspaceID, secrets: secrets}
			b.Effect(func(ctx context.Context) (err error) {
				*count, err = memory.RedactNotes(ctx, b, who, secrets)
				for _, secret := range secrets {
					err = cmp.Or(err, kept.replies(ctx, escaped(secret)))
				}
				return err
			})
			return count, nil
		},
	})
	if err != nil {
		return 0, err
	}
	return *count, nil
}
