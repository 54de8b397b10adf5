package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

// channel is a channel with its person and its workspace.
type channel notifydb.ChannelGetRow

// secrets is what is sealed of a channel. A URL is too, since many hold a token.
type secrets struct {
	URL    string       `json:"url,omitempty"`
	Secret string       `json:"secret,omitempty"` // what signs a webhook, or confirms a Slack link
	Keys   api.PushKeys `json:"keys,omitzero"`
}

func (c channel) kind() api.ChannelKind { return api.ChannelKind(c.Kind) }

// principal gives the channel's person, with the rights that they have now.
func (c channel) principal() auth.Principal {
	return auth.Principal{
		Member: auth.Member{PersonID: c.PersonID, Email: c.Email, WorkspaceID: c.WorkspaceID, Workspace: c.Slug, Role: auth.Role(c.Role)},
		Kind:   auth.KindPersonal, ID: c.ID, Label: auth.Label(c.Name, c.Email, c.Verified), Archived: c.Archived,
	}
}

func channelPlace(workspaceID, id string) vault.Place {
	return vault.Place{WorkspaceID: workspaceID, Kind: "channel", ID: id}
}

func (s *Service) secretsOf(c channel) (secrets, error) {
	return unseal[secrets](s.Vault, channelPlace(c.WorkspaceID, c.ID), c.Sealed)
}

func (s *Service) seal(ctx context.Context, conn notifydb.DBTX, place vault.Place, value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encode a secret: %w", err)
	}
	return s.Vault.Seal(ctx, conn, place, string(encoded))
}

func unseal[T any](v *vault.Vault, place vault.Place, sealed []byte) (value T, err error) {
	encoded, err := v.Open(place, sealed)
	if err == nil {
		err = json.Unmarshal([]byte(encoded), &value)
	}
	return value, err
}

// channel reads a channel, or refuses with 404.
func (s *Service) channel(ctx context.Context, workspaceID, id string) (channel, error) {
	row, err := notifydb.New(s.Pool).ChannelGet(ctx, workspaceID, api.Clean(id))
	if db.Missing(err) {
		return channel{}, api.NotFound("channel", id)
	}
	if err != nil {
		return channel{}, fmt.Errorf("read a channel: %w", err)
	}
	return channel(row), nil
}

func mayKeep(who auth.Principal, kind api.ChannelKind) error {
	if kind == api.ChannelWebhook {
		return access.Check(who, access.Manage)
	}
	return access.Check(who, access.OwnTokens)
}

// own reads a channel that the caller may change. Nobody finds another person's.
func (s *Service) own(ctx context.Context, who auth.Principal, id string) (channel, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return channel{}, err
	}
	c, err := s.channel(ctx, who.WorkspaceID, id)
	if err != nil {
		return c, err
	}
	if c.PersonID != "" && c.PersonID != who.PersonID {
		return channel{}, api.NotFound("channel", id)
	}
	return c, mayKeep(who, c.kind())
}

// Remove removes a channel. What waits for it is not sent.
func (s *Service) Remove(ctx context.Context, who auth.Principal, id string) error {
	c, err := s.own(ctx, who, id)
	if err != nil {
		return err
	}
	return s.commit(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(
			notifydb.New(b.DB).ChannelDelete(ctx, who.WorkspaceID, id),
			audit.Record(ctx, b.DB, who, "channel.remove", c.Kind+" "+c.Address))
	})
}
