package schedule

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zones of its own

	"github.com/netresearch/go-cron"

	"github.com/intray/intray/server/api"
)

const (
	day         = 24 * time.Hour
	maxInterval = 366 * day
	maxWhen     = 200 // bytes
	previewed   = 5
	allHours    = 1<<24 - 1
	searchYears = 8 // the longest wait for a 29 February
)

var (
	interval = regexp.MustCompile(`^every (\d{0,4}) ?(m|mins?|minutes?|h|hours?|d|days?|w|weeks?)$`)
	units    = map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': day, 'w': 7 * day}
	// DowOrDom is cron's usual meaning: with a day of the month and a weekday, either will do.
	cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom).WithMaxSearchYears(searchYears)
)

// clock gives a schedule's times, by an interval or by cron.
type clock struct {
	every time.Duration
	cron  *cron.SpecSchedule
	zone  *time.Location
}

// readClock tidies a timing in place, and refuses one that would never run.
func readClock(timing *api.Timing) (c clock, err error) {
	timing.When, timing.Zone = api.OneLine(timing.When), cmp.Or(strings.TrimSpace(timing.Zone), "UTC")
	if c.zone, err = time.LoadLocation(timing.Zone); err != nil || strings.HasPrefix(strings.ToLower(timing.Zone), "local") {
		return c, api.Invalid("%.64q is not a time zone. Write it like Europe/Paris, or UTC.", timing.Zone)
	}
	when := strings.ToLower(timing.When)
	if parts := interval.FindStringSubmatch(when); parts != nil {
		count, _ := strconv.ParseInt(cmp.Or(parts[1], "1"), 10, 64) // it is a few digits
		if c.every = time.Duration(count) * units[parts[2][0]]; c.every < time.Minute || c.every > maxInterval {
			return c, api.Invalid("An interval is from a minute to a year.")
		}
		return c, nil
	}
	const forms = "Write an interval of whole minutes, hours, days or weeks, like “every 6h”, or the five fields of cron, like “0 9 * * mon-fri”"
	switch {
	case strings.Contains(when, "tz="):
		return c, api.Invalid("Leave the time zone out of the cron fields, and give it as the schedule's zone.")
	case strings.Contains(when, "every"), when == "", len(when) > maxWhen:
		return c, api.Invalid("%.64q is not a schedule. %s.", timing.When, forms)
	}
	parsed, err := cronParser.Parse(when)
	if c.cron, _ = parsed.(*cron.SpecSchedule); c.cron == nil {
		return c, api.Invalid("%.64q is not a schedule (%.200v). %s.", timing.When, cmp.Or[any](err, "it names no time"), forms)
	}
	if c.next(time.Now()).IsZero() {
		return c, api.Invalid("%.64q names a date that never comes. Check the day and the month.", timing.When)
	}
	return c, nil
}

// next gives the first time after another, or zero if there is none. An interval counts from that other.
func (c clock) next(after time.Time) time.Time {
	switch after = after.In(c.zone); {
	case c.cron == nil:
		return after.Add(c.every).Truncate(time.Second)
	case c.cron.Hour&allHours == allHours: // it carries on through an hour that is repeated
		return c.cron.Next(after)
	}
	// Given a zone, the library runs a repeated time twice and can miss a day. So it is shown only the clock's face.
	for face := c.cron.Next(after.UTC().Add(c.offset(after))); !face.IsZero(); face = c.cron.Next(face) {
		if at := c.instant(face); at.After(after) {
			return at
		}
	}
	return time.Time{}
}

// instant gives when the zone's clocks first show a time, written as UTC. If they jump over it, it comes later by the jump.
func (c clock) instant(face time.Time) time.Time {
	before, after := c.offset(face.Add(-day)), c.offset(face.Add(day))
	if c.offset(face.Add(-before)) != before && c.offset(face.Add(-after)) == after {
		return face.Add(-after).In(c.zone)
	}
	return face.Add(-before).In(c.zone)
}

func (c clock) offset(at time.Time) time.Duration {
	_, seconds := at.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// from gives a time and the few that follow it.
func (c clock) from(first time.Time) []time.Time {
	times := []time.Time{first.In(c.zone)}
	for len(times) < previewed {
		times = append(times, c.next(times[len(times)-1]))
	}
	return times
}
