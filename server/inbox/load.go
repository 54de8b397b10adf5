package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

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

// loadAgents loads the agent that a task is to be given to, if any, and the one that it has.
func loadAgents(ctx context.Context, b *ledger.Batch, id string, name *string) error {
	if name == nil || b.Items[id] == nil {
		return nil
	}
	return cmp.Or(agent.Load(ctx, b, *name), agent.Load(ctx, b, b.Items[id].Agent))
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

// loadWaits loads the items that a task is to wait for, and what they wait for
// in turn, so that the rules can refuse a cycle.
func loadWaits(ctx context.Context, b *ledger.Batch, ids []string) error {
	const most = 1000 // a longer chain is refused
	for seen := map[string]bool{}; len(ids) > 0 && len(seen) < most; {
		if err := b.Load(ctx, ids...); err != nil {
			return err
		}
		var next []string
		for _, id := range ids {
			if it := b.Items[id]; it != nil && !seen[id] {
				seen[id], next = true, append(next, it.After...)
			}
		}
		ids = next
	}
	return nil
}

// loadPeople tells the rules about the others who sponsor or own some items and their askers.
func loadPeople(ctx context.Context, b *ledger.Batch, who auth.Principal, ids ...string) error {
	var people []string
	for _, id := range ids {
		if it := b.Items[id]; it != nil {
			for _, each := range append([]string{id}, it.Askers...) {
				people = append(people, b.Items[each].Sponsor, b.Items[each].Owner)
			}
		}
	}
	if people = slices.DeleteFunc(people, func(p string) bool { return p == "" || p == who.PersonID }); len(people) == 0 {
		return nil
	}
	members, err := inboxdb.New(b.DB).MemberHosts(ctx, b.WorkspaceID, people)
	if err != nil {
		return fmt.Errorf("find an item's people: %w", err)
	}
	for _, person := range people {
		b.Departed[person] = true
	}
	for _, member := range members {
		b.Departed[member.PersonID], b.Hosts[member.PersonID] = false, member.Host
	}
	return nil
}

// loadLastAction gives the events of the last action on an item, and loads their items.
func loadLastAction(ctx context.Context, b *ledger.Batch, id string) (map[int64]item.Event, error) {
	events := map[int64]item.Event{}
	it := b.Items[id]
	if it == nil || it.Last == nil {
		return events, nil
	}
	var (
		ids  []string
		seqs []int64
	)
	for _, mark := range it.Last.Marks {
		ids, seqs = append(ids, mark.Item), append(seqs, mark.Seq)
	}
	if err := loadWaits(ctx, b, ids); err != nil {
		return nil, err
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
