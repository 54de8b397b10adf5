package inbox

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
)

// File creates an item, or gives the open one that it repeats.
func (s *Service) File(ctx context.Context, who auth.Principal, in api.NewItem) (api.Filed, error) {
	if err := cmp.Or(access.Check(who, access.Write), item.CheckNew(&in)); err != nil {
		return api.Filed{}, err
	}
	actor := access.Actor(who)
	parent := item.ParentFor(actor, in)
	askPrint := item.AskPrint(in.Kind, parent, actor.ID, in.Title)
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Filed]{
		Items: []string{parent, item.TaskOf(actor)},
		Size:  len(in.Body),
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			if in.Key != "" || askPrint != "" {
				repeats, err := inboxdb.New(b.DB).ItemRepeats(ctx, b.WorkspaceID, in.Key, askPrint)
				if err != nil {
					return fmt.Errorf("look for repeats: %w", err)
				}
				b.Want(repeats...)
			}
			return project.Require(ctx, b, in.Project)
		},
		Decide: func(b *ledger.Batch) (api.Filed, error) { return b.File(actor, in) },
	})
}

// Patch changes the fields that the caller may change, and names the rest. A
// person closes an item by setting its status to done.
func (s *Service) Patch(ctx context.Context, who auth.Principal, id string, in api.Patch) (api.Patched, error) {
	if err := cmp.Or(access.Check(who, access.Write), item.CheckPatch(&in)); err != nil {
		return api.Patched{}, err
	}
	actor := access.Actor(who)
	cmd := ledger.Command[api.Patched]{
		Items:  []string{id, item.TaskOf(actor)},
		Size:   len(value(in.Body)) + len(value(in.Note)) + len(value(in.Result)),
		Decide: func(b *ledger.Batch) (api.Patched, error) { return b.Patch(actor, id, in) },
	}
	if who.IsPerson() {
		cmd.Prepare = func(ctx context.Context, b *ledger.Batch) error {
			return cmp.Or(
				project.Require(ctx, b, value(in.Project)),
				requireMember(ctx, b, value(in.Owner)),
				loadAncestors(ctx, b, value(in.Parent)),
				loadHosts(ctx, b, who, id),
			)
		}
	}
	return ledger.Do(ctx, s.Ledger, who, cmd)
}

// Answer records a pick or words. It is committed together with the follow-up session that it causes.
func (s *Service) Answer(ctx context.Context, who auth.Principal, id string, in api.NewAnswer) (api.Answer, error) {
	if err := cmp.Or(access.Check(who, access.Decide), item.CheckAnswer(&in)); err != nil {
		return api.Answer{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Answer]{
		Items:   []string{id},
		Size:    len(in.Text),
		Prepare: func(ctx context.Context, b *ledger.Batch) error { return loadHosts(ctx, b, who, id) },
		Decide:  func(b *ledger.Batch) (api.Answer, error) { return b.Answer(access.Actor(who), id, in) },
	})
}

// Undo takes back the caller's last action on an item.
func (s *Service) Undo(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	var events map[int64]item.Event
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Item]{
		Items: []string{id},
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			events, err = loadLastAction(ctx, b, id)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Item, error) { return b.Undo(access.Actor(who), id, events) },
	})
}

func value(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func requireMember(ctx context.Context, b *ledger.Batch, personID string) error {
	if personID == "" {
		return nil
	}
	member, err := authdb.New(b.DB).MemberExists(ctx, b.WorkspaceID, api.Clean(personID))
	if err != nil {
		return fmt.Errorf("find a member: %w", err)
	}
	if !member {
		return api.Invalid("No member of this workspace has the id %.64q. Give a member's id, or an empty owner for the whole team.", personID)
	}
	return nil
}

func loadAncestors(ctx context.Context, b *ledger.Batch, id string) error {
	for range item.MaxDepth {
		if err := b.Load(ctx, id); err != nil || b.Items[id] == nil {
			return err
		}
		id = b.Items[id].Parent
	}
	return nil
}

// loadHosts finds whether the sponsors of an item and of its askers have a
// worker of their own. It matters only when somebody else is writing.
func loadHosts(ctx context.Context, b *ledger.Batch, who auth.Principal, id string) error {
	it := b.Items[id]
	if it == nil {
		return nil
	}
	var sponsors []string
	for _, task := range append([]string{id}, it.Askers...) {
		if sponsor := b.Items[task].Sponsor; sponsor != "" && sponsor != who.PersonID {
			sponsors = append(sponsors, sponsor)
		}
	}
	if sponsors == nil {
		return nil
	}
	hosts, err := authdb.New(b.DB).TokenHosts(ctx, b.WorkspaceID, sponsors)
	if err != nil {
		return fmt.Errorf("find the sponsors' workers: %w", err)
	}
	for _, host := range hosts {
		b.Hosts[host] = true
	}
	return nil
}

// loadLastAction gives the events of the last action on an item, and has their items loaded.
func loadLastAction(ctx context.Context, b *ledger.Batch, id string) (map[int64]item.Event, error) {
	events := map[int64]item.Event{}
	it := b.Items[id]
	if it == nil || it.Last == nil {
		return events, nil
	}
	var seqs []int64
	for _, mark := range it.Last.Marks {
		b.Want(mark.Item)
		seqs = append(seqs, mark.Seq)
	}
	rows, err := inboxdb.New(b.DB).EventLoadUndo(ctx, b.WorkspaceID, seqs)
	if err != nil {
		return nil, fmt.Errorf("load the last action: %w", err)
	}
	for _, row := range rows {
		events[row.Seq] = item.Event{Seq: row.Seq, Change: row.Change, Was: row.Was}
	}
	return events, nil
}
