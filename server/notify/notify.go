// Package notify tells people, and a workspace's webhooks, of rows that enter an inbox.
//
// The batch that puts a row there also adds it to a delivery for each channel
// that should hear of it, and queues that delivery's job. Both hold only ids:
// what is said is read when it is sent, if it is still worth saying.
package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/outbound"
)

// Config is the operator's settings.
type Config struct {
	Guard    outbound.Guard
	Mail     *Mailer       // nil if the server sends none
	SlackAPI string        // the URL that Slack's method names are added to
	Gather   time.Duration // how long a person's notification waits for more rows
}

// Service is the notification feature.
type Service struct {
	Config
	Pool      *pgxpool.Pool
	Ledger    *ledger.Ledger
	Jobs      *jobs.Service
	Inbox     *inbox.Service
	Vault     *vault.Vault
	PublicURL string
	KeepDays  int // of the log, which retention sees to

	http *outbound.Client
}

// Register has the service watch the ledger and work its jobs.
func (s *Service) Register() {
	s.http = s.Guard.Client()
	s.Ledger.Watch(s.watch)
	jobs.Handle(s.Jobs, river.WorkFunc(s.deliver))
	jobs.Handle(s.Jobs, river.WorkFunc(s.redraw))
	s.Jobs.Every(10*time.Minute, "notify.prune", s.Prune)
}

// Get gives the caller's channels and quiet hours, and what else they could set up.
func (s *Service) Get(ctx context.Context, who auth.Principal) (api.Notifications, error) {
	all := api.Notifications{Channels: []api.Channel{}, Email: s.Mail != nil}
	if err := access.Check(who, access.OwnTokens); err != nil {
		return all, err
	}
	q := notifydb.New(s.Pool)
	channels, listing := q.ChannelList(ctx, who.WorkspaceID)
	for _, c := range channels {
		if c.PersonID == who.PersonID || c.PersonID == "" && access.May(who, access.Oversee) {
			all.Channels = append(all.Channels, api.Channel{
				ID: c.ID, Kind: api.ChannelKind(c.Kind), Address: c.Address, Confirmed: c.Confirmed, Current: c.TokenID == who.ID,
			})
		}
	}
	quiet, reading := s.quietHours(ctx, who.WorkspaceID, who.PersonID)
	_, err := q.SlackAppGet(ctx, who.WorkspaceID)
	if all.Quiet, all.Slack = quiet, err == nil; db.Missing(err) {
		err = nil
	}
	if err := errors.Join(listing, reading, err); err != nil {
		return all, fmt.Errorf("read the channels: %w", err)
	}
	return all, nil
}

// commit runs a write under the workspace's lock.
func (s *Service) commit(ctx context.Context, who auth.Principal, write func(context.Context, *ledger.Batch) error) error {
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{Decide: func(b *ledger.Batch) (struct{}, error) {
		b.Effect(func(ctx context.Context) error { return write(ctx, b) })
		return struct{}{}, nil
	}})
	return err
}
