// Package digest tells a workspace, at most twice a day, what finished, what is
// stuck and what it cost. It reads the ledger and the sessions, and needs no model.
package digest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/digestdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/when"
)

const (
	perDay    = 2
	usualZone = "UTC"
	settleIn  = 2 * time.Hour // whoever has just made a workspace has seen all its news
)

var usualTimes = []string{"09:00", "17:00"}

// Service is the digest feature.
type Service struct {
	Pool      *pgxpool.Pool
	Ledger    *ledger.Ledger
	PublicURL string
}

// Get gives when digests are made.
func (s *Service) Get(ctx context.Context, who auth.Principal) (api.Digests, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Digests{}, err
	}
	row, err := digestdb.New(s.Pool).DigestGet(ctx, who.WorkspaceID)
	if db.Missing(err) {
		row.Times, row.Zone = usualTimes, usualZone
		row.NextAt, err = firstDue(time.Now())
	}
	if err != nil {
		return api.Digests{}, fmt.Errorf("read the digests' times: %w", err)
	}
	return api.Digests{Times: row.Times, Zone: row.Zone, Next: cmp.Or(row.NextAt, &time.Time{}).UTC()}, nil
}

// Set sets when digests are made. With no times, none is.
func (s *Service) Set(ctx context.Context, who auth.Principal, in api.Digests) (api.Digests, error) {
	if err := access.Check(who, access.Manage); err != nil {
		return in, err
	}
	for i, clock := range in.Times {
		in.Times[i] = when.Padded(clock)
	}
	times, zone := append([]string{}, slices.Compact(slices.Sorted(slices.Values(in.Times)))...), cmp.Or(in.Zone, usualZone)
	if len(times) > perDay {
		return in, api.Invalid("Digests come at most twice a day. Give up to two times.")
	}
	if _, err := when.Zone(zone); err != nil {
		return in, err
	}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Digests]{Decide: func(b *ledger.Batch) (api.Digests, error) {
		at, err := next(times, zone, b.Now)
		if err == nil {
			b.Effect(func(ctx context.Context) error {
				q := digestdb.New(b.DB)
				return errors.Join(q.DigestStart(ctx, times, zone, b.Now, b.WorkspaceID), q.DigestSchedule(ctx, times, zone, at, b.WorkspaceID),
					audit.Record(ctx, b.DB, who, "digests.update", cmp.Or(strings.Join(times, " "), "off")+" "+zone))
			})
		}
		return api.Digests{Times: times, Zone: zone, Next: *cmp.Or(at, &time.Time{})}, err
	}})
}

// firstDue gives the time of a new workspace's first digest.
func firstDue(now time.Time) (*time.Time, error) {
	return next(usualTimes, usualZone, now.Add(settleIn))
}

// next gives the first of some times of day after a moment, or nil if there are none.
func next(times []string, zone string, after time.Time) (first *time.Time, err error) {
	for _, clock := range times {
		daily, err := when.ReadDaily(clock, zone)
		if err != nil {
			return nil, err
		}
		if at := daily.Next(after).UTC(); first == nil || at.Before(*first) {
			first = &at
		}
	}
	return first, nil
}

// Routes adds the digest calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "get-digests", Route: "GET /w/{workspace}/digests", Summary: "Read when digests are made"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Digests, error) {
			return s.Get(ctx, who)
		})
	route.Add(a, route.Call{Name: "set-digests", Route: "PUT /w/{workspace}/digests", Summary: "Set when digests are made"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Digests }) (api.Digests, error) {
			return s.Set(ctx, who, in.Body)
		})
}
