package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

const maxChannels = 20 // for each person, and webhooks for the workspace

// Add adds a channel. It replaces the caller's earlier email or Slack link, or this browser's earlier subscription.
func (s *Service) Add(ctx context.Context, who auth.Principal, in api.NewChannel) (api.Channel, error) {
	if err := mayKeep(who, in.Kind); err != nil {
		return api.Channel{}, err
	}
	row := notifydb.ChannelStoreParams{
		WorkspaceID: who.WorkspaceID, ID: db.NewID(), Kind: string(in.Kind), PersonID: who.PersonID, Confirmed: true, Sealed: []byte{},
	}
	var (
		hidden secrets
		err    error
	)
	switch in.Kind {
	case api.ChannelWebhook:
		row.PersonID, hidden = "", secrets{URL: in.URL, Secret: newWebhookSecret()}
		row.Address, err = s.Guard.Host(in.URL)
	case api.ChannelPush:
		row.TokenID, hidden = who.ID, secrets{URL: in.URL, Keys: in.Keys}
		row.Address, err = s.Guard.Host(in.URL)
		err = cmp.Or(err, checkPushKeys(in.Keys))
	case api.ChannelEmail:
		row.Address, err = who.Email, s.mayMail(ctx, who)
	case api.ChannelSlack:
		row.Address, row.Confirmed, hidden = in.SlackUser, false, secrets{Secret: newLinkCode()}
		err = s.mayLink(ctx, who, in.SlackUser)
	default:
		err = api.Invalid("A channel's kind is slack, email, push or webhook.")
	}
	if err != nil {
		return api.Channel{}, err
	}
	added, err := ledger.Do(ctx, s.Ledger, who, s.adding(who, row, hidden))
	switch {
	case err == nil && in.Kind == api.ChannelWebhook:
		added.Secret = hidden.Secret
	case err == nil && in.Kind == api.ChannelSlack:
		err = s.sendCode(ctx, who, added.ID, hidden.Secret)
	}
	return added, err
}

// adding gives the command that stores a channel. A repeat under an Idempotency-Key rotates its secret.
func (s *Service) adding(who auth.Principal, row notifydb.ChannelStoreParams, hidden secrets) ledger.Command[api.Channel] {
	var all *[]notifydb.ChannelListRow // as the batch has left them
	return ledger.Command[api.Channel]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			all, err = ledger.Memo(b, "channels", func() (*[]notifydb.ChannelListRow, error) {
				rows, err := notifydb.New(b.DB).ChannelList(ctx, b.WorkspaceID)
				return &rows, err
			})
			if err == nil && hidden != (secrets{}) {
				row.Sealed, err = s.seal(ctx, b.DB, channelPlace(b.WorkspaceID, row.ID), hidden)
			}
			return err
		},
		Decide: func(b *ledger.Batch) (api.Channel, error) {
			replaced, others := "", 0
			for _, c := range *all {
				if c.PersonID == who.PersonID && c.Kind == row.Kind && c.TokenID == row.TokenID {
					replaced = c.ID
				} else if c.PersonID == row.PersonID {
					others++
				}
			}
			if others >= maxChannels {
				return api.Channel{}, api.Invalid("There are %d already, which is the limit. Remove one first.", maxChannels)
			}
			*all = append(slices.DeleteFunc(*all, func(c notifydb.ChannelListRow) bool { return c.ID == replaced }),
				notifydb.ChannelListRow{ID: row.ID, Kind: row.Kind, PersonID: row.PersonID, TokenID: row.TokenID})
			b.Effect(func(ctx context.Context) error {
				q := notifydb.New(b.DB)
				return errors.Join(q.ChannelDelete(ctx, b.WorkspaceID, replaced), q.ChannelStore(ctx, row),
					audit.Record(ctx, b.DB, who, "channel.add", row.Kind+" "+row.Address))
			})
			return api.Channel{ID: row.ID, Kind: api.ChannelKind(row.Kind), Address: row.Address, Confirmed: row.Confirmed, Current: row.TokenID != ""}, nil
		},
		Replay: func(ctx context.Context, b *ledger.Batch, first api.Channel) (api.Channel, error) {
			if hidden.Secret == "" {
				return first, nil
			}
			sealed, err := s.seal(ctx, b.DB, channelPlace(b.WorkspaceID, first.ID), hidden)
			if err != nil {
				return first, fmt.Errorf("rotate a secret: %w", err)
			}
			b.Effect(func(ctx context.Context) error {
				return notifydb.New(b.DB).ChannelReseal(ctx, sealed, b.WorkspaceID, first.ID)
			})
			return first, nil
		},
	}
}
