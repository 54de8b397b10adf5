package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
)

const (
	defaultDays, maxDays = 14, 90
	maxCap               = 1e15
)

// SetCaps replaces a workspace's caps.
func (s *Service) SetCaps(ctx context.Context, who auth.Principal, caps api.Caps) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	for _, each := range []api.Amounts{caps.Task, caps.Day} {
		for _, amount := range []float64{each.Minutes, float64(each.Sessions), float64(each.Tokens), each.Cost} {
			if valid := amount >= 0 && amount <= maxCap; !valid {
				return api.Invalid("A cap is a number from 0, which means no cap, to 10^15.")
			}
		}
	}
	encoded, err := json.Marshal(caps)
	if err != nil {
		return fmt.Errorf("encode the caps: %w", err)
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(fleetdb.New(b.DB).FleetSetCaps(ctx, b.WorkspaceID, encoded), audit.Record(ctx, b.DB, who, "caps.update", string(encoded)))
	})
}

// Usage sums what sessions used, by the day on which they started and the project that their task was then in.
func (s *Service) Usage(ctx context.Context, who auth.Principal, in api.UsageQuery) (api.UsageReport, error) {
	report := api.UsageReport{Rows: []api.UsageRow{}}
	if err := access.Check(who, access.Read); err != nil {
		return report, err
	}
	days := cmp.Or(in.Days, defaultDays)
	if days < 1 || days > maxDays {
		return report, api.Invalid("Ask for 1 to %d days.", maxDays)
	}
	since := roster.Midnight(time.Now()).AddDate(0, 0, 1-days)
	for day := range days {
		report.Days = append(report.Days, since.AddDate(0, 0, day).Format(time.DateOnly))
	}
	rows, err := fleetdb.New(s.Pool).UsageByDay(ctx, who.WorkspaceID, since)
	if err != nil {
		return report, fmt.Errorf("sum the usage: %w", err)
	}
	for _, row := range rows {
		report.Rows = append(report.Rows, api.UsageRow{
			Day: row.Day, Project: row.Project, NoTokens: row.NoTokens, NoCost: row.NoCost,
			Amounts: api.Amounts{Minutes: row.Minutes, Sessions: row.Sessions, Tokens: row.Tokens, Cost: row.Cost},
		})
	}
	return report, nil
}

// capDay holds all work while today's usage has reached a cap, and no longer.
func (s *Service) capDay(ctx context.Context, workspaceID string) error {
	fleet, err := s.Queue.Rosters.Get(ctx, s.Pool, workspaceID)
	if err != nil {
		return err
	}
	midnight := roster.Midnight(fleet.Now)
	used, err := fleetdb.New(s.Pool).UsageToday(ctx, workspaceID, midnight)
	if err != nil {
		return fmt.Errorf("sum today's usage: %w", err)
	}
	measure, words := roster.Reached(fleet.Caps.Day, api.Amounts(used))
	held := fleet.Capped()
	if held.Detail == words {
		return nil
	}
	return s.Queue.Change(ctx, ledger.Server(workspaceID), func(ctx context.Context, b *ledger.Batch) error {
		q := fleetdb.New(b.DB)
		if err := held.Lift(ctx, q, workspaceID); err != nil || measure == "" {
			return err
		}
		return roster.Hold{Kind: roster.DayCap, Subject: string(measure), Until: new(midnight.AddDate(0, 0, 1)), Detail: words}.Put(ctx, q, workspaceID)
	})
}
