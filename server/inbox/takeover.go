package inbox

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Take pauses a task for the caller to work on.
func (s *Service) Take(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	return s.apply(ctx, who, id, func(b *ledger.Batch) error { return b.Take(access.Actor(who), id) })
}

// Give hands a task that the caller has taken back to its agent.
func (s *Service) Give(ctx context.Context, who auth.Principal, id string, in api.Give) (api.Item, error) {
	if err := cmp.Or(access.Check(who, access.Decide), item.CheckText("text", &in.Text)); err != nil {
		return api.Item{}, err
	}
	return s.apply(ctx, who, id, func(b *ledger.Batch) error { return b.Give(access.Actor(who), id, in.Text) })
}

// apply plays one of a person's rules on an item, and gives what it made of it.
func (s *Service) apply(ctx context.Context, who auth.Principal, id string, rule func(*ledger.Batch) error) (api.Item, error) {
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Item]{
		Items:   []string{id},
		Prepare: func(ctx context.Context, b *ledger.Batch) error { return loadPeople(ctx, b, who, id) },
		Decide: func(b *ledger.Batch) (api.Item, error) {
			if err := rule(b); err != nil {
				return api.Item{}, err
			}
			return b.Items[id].View(), nil
		},
	})
}
