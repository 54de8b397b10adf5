package file

import (
	"context"
	"net/http"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/filedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// shelf is an item's files, as the commands of a batch have left them so far.
type shelf []api.File

// change decides on an item's files in the ledger, which fences a session and
// keeps uploads that race within the item's limits.
func (s *Service) change(ctx context.Context, who auth.Principal, itemID string, decide func(*ledger.Batch, *shelf) (api.File, error)) (api.File, error) {
	actor := access.Actor(who)
	var files *shelf
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.File]{
		Items:      []string{itemID, item.TaskOf(actor)},
		Repeatable: true,
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			if err := b.MayAttach(actor, itemID); err != nil {
				return err
			}
			files, err = ledger.Memo(b, "files of "+itemID, func() (*shelf, error) {
				stored, err := list(ctx, b.DB, b.WorkspaceID, itemID)
				return new(shelf(stored)), err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (api.File, error) {
			// An earlier command of the batch may have ended the session.
			if err := b.MayAttach(actor, itemID); err != nil {
				return api.File{}, err
			}
			return decide(b, files)
		},
	})
}

// owns reports whether a file is the actor's to replace. A session carries on the work of those before it.
func owns(actor api.Actor, file api.File) bool {
	return file.By.ID == actor.ID || actor.Kind == api.ActorSession && file.By.Kind == api.ActorSession
}

// admit refuses a file that the item can't take. It gives the one that the file would replace, if any.
func (s *shelf) admit(file api.File) (older api.File, err error) {
	count, total := 1, file.Size
	for _, other := range *s {
		if other.Name == file.Name {
			older = other
		} else {
			count, total = count+1, total+other.Size
		}
	}
	switch {
	case older.ID != "" && !owns(file.By, older):
		return older, api.Conflict("%s has already added a file named %q here. Give yours another name.", older.By.Name, file.Name)
	case count > api.MaxFiles || total > api.MaxFileTotal:
		return older, api.Refuse(http.StatusRequestEntityTooLarge,
			"An item holds at most %d files and %d MiB. Delete some of its files first.", api.MaxFiles, api.MaxFileTotal>>20)
	}
	return older, nil
}

func (s *shelf) add(b *ledger.Batch, file api.File) {
	*s = append(*s, file)
	b.Effect(func(ctx context.Context) error {
		return filedb.New(b.DB).FileFinish(ctx, filedb.FileFinishParams{
			WorkspaceID: b.WorkspaceID, ID: file.ID, ItemID: file.Item, Type: file.Type, Size: file.Size, Sha256: file.SHA256, At: file.At,
		})
	})
}

func (s *shelf) remove(b *ledger.Batch, id string) {
	*s = slices.DeleteFunc(*s, func(file api.File) bool { return file.ID == id })
	b.Effect(func(ctx context.Context) error { return filedb.New(b.DB).FileDelete(ctx, b.WorkspaceID, id) })
}
