package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/permission"
)

var errOwnMachine = api.Forbidden("This could run on your own machine. Open it to decide.")

// mayPress refuses the rows that can't be answered in Slack. Whoever entered the app's secrets can sign
// a press for any linked member, so no other member's press decides what runs on their own machine.
func (s *Service) mayPress(ctx context.Context, c channel, it *item.Item) error {
	switch row := it.Row(); {
	case row.Permission != nil && row.Permission.Clipped:
		return api.Forbidden("This is too long to show whole. Open it to decide.")
	case c.KeepsApp:
		return nil
	case row.Decider == c.PersonID:
		return errOwnMachine
	}
	if vouches, err := s.vouches(ctx, c, it); err != nil || !vouches {
		return err
	}
	members, err := inboxdb.New(s.Pool).MemberHosts(ctx, c.WorkspaceID, []string{c.PersonID})
	if err != nil {
		return fmt.Errorf("find a member's machines: %w", err)
	}
	if slices.ContainsFunc(members, func(m inboxdb.MemberHostsRow) bool { return m.Host }) {
		return errOwnMachine
	}
	return nil
}

// vouches reports whether a member's pick would have another's words run in that member's name.
func (s *Service) vouches(ctx context.Context, c channel, it *item.Item) (bool, error) {
	foreign := func(party string) bool { return party != "" && party != c.PersonID }
	if it.Proposed || it.Offer == nil || !foreign(it.Party) && !foreign(it.Offer.Party) {
		return it.Proposed, nil
	}
	for _, id := range it.Askers {
		if task, _, err := ledger.State(ctx, s.Pool, c.WorkspaceID, id); err != nil || task.Sponsor == c.PersonID {
			return true, err
		}
	}
	return it.Sponsor == c.PersonID, nil
}

// mayPick refuses an option that is not a button. A standing permission covers the machine of whoever grants it.
func (c channel) mayPick(it *item.Item, pick api.NewAnswer) error {
	if it.Request != nil && pick.Option == item.OptionAlways && !c.KeepsApp {
		return errOwnMachine
	}
	return permission.MayAnswer(c.principal(), it, pick)
}
