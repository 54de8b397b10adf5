package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/when"
)

// activeFor is how long a person counts as at the page after it last reported their input.
const activeFor = 2 * time.Minute

// Attend records that a person is using a page, or has put it out of sight. Either holds in all their workspaces.
func (s *Service) Attend(ctx context.Context, who auth.Principal, active bool) error {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return err
	}
	stay := activeFor
	if !active {
		stay = min(s.Gather, activeFor) // they may only be on the way to another page
	}
	if err := notifydb.New(s.Pool).ChannelAttend(ctx, stay.Seconds(), who.PersonID); err != nil {
		return fmt.Errorf("record presence: %w", err)
	}
	return nil
}

// SetQuietHours replaces the caller's quiet hours in this workspace.
func (s *Service) SetQuietHours(ctx context.Context, who auth.Principal, in api.QuietHours) error {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return err
	}
	in.From, in.Until = when.Padded(in.From), when.Padded(in.Until)
	if in.Zone = cmp.Or(in.Zone, "UTC"); in.From == "" && in.Until == "" {
		in.Zone = ""
	} else if in.From == in.Until {
		return api.Invalid("Quiet hours must end at another time than they start. To have none, leave both empty.")
	}
	if _, err := quietUntil(in, time.Now()); err != nil {
		return err
	}
	err := notifydb.New(s.Pool).QuietStore(ctx, notifydb.QuietStoreParams{
		WorkspaceID: who.WorkspaceID, PersonID: who.PersonID, Starts: in.From, Ends: in.Until, Zone: in.Zone,
	})
	if err != nil {
		return fmt.Errorf("store quiet hours: %w", err)
	}
	return nil
}

func (s *Service) quietHours(ctx context.Context, workspaceID, personID string) (api.QuietHours, error) {
	row, err := notifydb.New(s.Pool).QuietGet(ctx, workspaceID, personID)
	if db.Missing(err) {
		err = nil
	}
	return api.QuietHours{From: row.Starts, Until: row.Ends, Zone: row.Zone}, err
}

// quietUntil gives the end of the quiet hours that now is in, or the zero time.
func quietUntil(hours api.QuietHours, now time.Time) (time.Time, error) {
	if hours == (api.QuietHours{}) {
		return time.Time{}, nil
	}
	from, fromErr := when.ReadDaily(hours.From, hours.Zone)
	until, untilErr := when.ReadDaily(hours.Until, hours.Zone)
	if err := cmp.Or(fromErr, untilErr); err != nil || from.Next(now).Before(until.Next(now)) {
		return time.Time{}, err
	}
	return until.Next(now), nil
}

// hold gives how long to leave a delivery alone, which is not positive if it is due. A person
// may leave the page or change their hours at any time, so theirs are looked at again soon.
func (s *Service) hold(ctx context.Context, c channel, d notifydb.Delivery) (time.Duration, error) {
	rest := c.ResumeAt.Sub(c.Now)
	if c.PersonID == "" {
		return rest, nil
	}
	hours, err := s.quietHours(ctx, c.WorkspaceID, c.PersonID)
	if err != nil {
		return 0, fmt.Errorf("read quiet hours: %w", err)
	}
	morning, err := quietUntil(hours, c.Now)
	due := slices.MaxFunc([]time.Time{d.CreatedAt.Add(s.Gather), c.ActiveUntil, morning}, time.Time.Compare)
	return max(rest, min(due.Sub(c.Now), max(s.Gather, time.Second))), err
}
