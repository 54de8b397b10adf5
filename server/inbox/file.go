package inbox

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
)

// File creates an item, or gives the open one that it repeats.
func (s *Service) File(ctx context.Context, who auth.Principal, in api.NewItem) (api.Filed, error) {
	if err := access.Check(who, access.Write); err != nil {
		return api.Filed{}, err
	}
	filed, err := s.file(ctx, who, access.Actor(who), in)
	if err == nil && !who.IsPerson() && !filed.Repeat {
		filed.Advice = s.wanted(ctx, who, append(filed.Advice, s.similar(ctx, who, filed.Row)...))
	}
	return filed, err
}

// Notify files a row in the server's own name. With a key, there is one such row at a time.
func (s *Service) Notify(ctx context.Context, workspaceID string, in api.NewItem) (api.Filed, error) {
	in.Kind = cmp.Or(in.Kind, api.KindDigest)
	return s.file(ctx, ledger.Server(workspaceID), item.System, in)
}

// Ask files a question in the server's own name, which only those whom the guard names may answer.
func (s *Service) Ask(ctx context.Context, workspaceID string, in api.NewItem, guard item.Guard) (api.Filed, error) {
	if err := item.CheckNew(&in); err != nil {
		return api.Filed{}, err
	}
	return ledger.Do(ctx, s.Ledger, ledger.Server(workspaceID), ledger.Command[api.Filed]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			_, err := wantRepeats(ctx, b, in.Key, "")
			return err
		},
		Decide: func(b *ledger.Batch) (api.Filed, error) { return b.Ask(in, guard) },
	})
}

func (s *Service) file(ctx context.Context, who auth.Principal, actor api.Actor, in api.NewItem) (api.Filed, error) {
	filing, err := Filing(actor, item.Origin{}, in)
	if err != nil {
		return api.Filed{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, filing)
}

// Filing gives the command that files an item, for a feature that has effects to commit with it.
func Filing(actor api.Actor, origin item.Origin, in api.NewItem) (ledger.Command[api.Filed], error) {
	if err := item.CheckNew(&in); err != nil {
		return ledger.Command[api.Filed]{}, err
	}
	parent := item.ParentFor(actor, in)
	askPrint := item.AskPrint(in.Kind, parent, actor.ID, in.Title)
	return ledger.Command[api.Filed]{
		Items: append([]string{parent, item.TaskOf(actor)}, in.After...),
		Size:  len(in.Body),
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			if actor.Kind == api.ActorSession && in.Kind == api.KindTask {
				if err := project.LoadAutonomy(ctx, b); err != nil {
					return err
				}
			}
			sponsor := origin.Sponsor
			if task := b.Items[item.TaskOf(actor)]; task != nil {
				sponsor = task.Sponsor
			}
			_, err := wantRepeats(ctx, b, in.Key, askPrint)
			return cmp.Or(err, project.Require(ctx, b, in.Project), requireMember(ctx, b, in.Owner), agent.LoadFor(ctx, b, in.Agent, sponsor))
		},
		Decide: func(b *ledger.Batch) (api.Filed, error) {
			filed, err := b.FileFrom(actor, origin, in)
			if err == nil && !filed.Repeat {
				noteChoice(b, actor, filed.ID)
			}
			return filed, err
		},
	}, nil
}

// Withdraw takes back the open rows that Notify filed under a key.
func (s *Service) Withdraw(ctx context.Context, workspaceID, key string) error {
	var open []string
	_, err := ledger.Do(ctx, s.Ledger, ledger.Server(workspaceID), ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			open, err = wantRepeats(ctx, b, key, "")
			return err
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			for _, id := range open {
				// The rules refuse a row that somebody else filed, and that one stays.
				_, _ = b.Patch(item.System, id, api.Patch{Status: new(api.StatusDone)})
			}
			return struct{}{}, nil
		},
	})
	return err
}

// wantRepeats has the open items with this key or print loaded.
func wantRepeats(ctx context.Context, b *ledger.Batch, key, askPrint string) ([]string, error) {
	if key == "" && askPrint == "" {
		return nil, nil
	}
	repeats, err := inboxdb.New(b.DB).ItemRepeats(ctx, b.WorkspaceID, key, askPrint)
	if err != nil {
		return nil, fmt.Errorf("look for repeats: %w", err)
	}
	b.Want(repeats...)
	return repeats, nil
}

// noteChoice follows an action by which a person may have given their own task to its agent.
func noteChoice(b *ledger.Batch, actor api.Actor, id string) {
	if task := b.Items[id]; actor.Kind == api.ActorPerson && task.Sponsor == actor.ID {
		agent.Subject(task.Agent).Chosen(b, actor.ID)
	}
}
