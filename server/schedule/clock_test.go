package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func times(t *testing.T, when, zone, after string, count int) (all []time.Time) {
	t.Helper()
	c, err := readClock(&api.Timing{When: when, Zone: zone})
	require.NoError(t, err, when)
	at, err := time.Parse(time.RFC3339, after)
	require.NoError(t, err)
	for range count {
		at = c.next(at)
		all = append(all, at)
	}
	return all
}

func TestADailyScheduleRunsOnceOnEachLocalDay(t *testing.T) {
	t.Parallel()
	// Their clocks change at 02:00, at 03:00, at midnight, by half an hour and by two.
	for _, zone := range []string{"America/New_York", "Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Antarctica/Troll"} {
		for _, when := range []string{"30 2 * * *", "30 1 * * *", "15 2 * * *", "0 0 * * *", "30 23 * * *", "0 9 * * *"} {
			runs := times(t, when, zone, "2027-01-01T12:00:00Z", 366)
			for i, at := range runs {
				want := time.Date(2027, 1, runs[0].Day()+i, 0, 0, 0, 0, time.UTC)
				if !assert.Equal(t, want.Format(time.DateOnly), at.Format(time.DateOnly), "%s in %s", when, zone) {
					break
				}
			}
		}
	}
}

func TestTheNextTimes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		when, after string
		want        []string
	}{
		{"30 2 * * *", "2027-03-13T12:00:00Z", []string{"03-14 03:30 EDT", "03-15 02:30 EDT"}},
		{"30 1 * * *", "2027-11-06T12:00:00Z", []string{"11-07 01:30 EDT", "11-08 01:30 EST"}},
		{"30 1 * * *", "2027-11-07T06:10:00Z", []string{"11-08 01:30 EST"}},
		{"30 * * * *", "2027-11-07T05:00:00Z", []string{"11-07 01:30 EDT", "11-07 01:30 EST", "11-07 02:30 EST"}},
		{"0 9 13 * FRI", "2027-01-07T00:00:00Z", []string{"01-08 09:00 EST", "01-13 09:00 EST", "01-15 09:00 EST"}},
		{"0 9 * * 7", "2027-01-07T00:00:00Z", []string{"01-10 09:00 EST"}},
		{"@weekly", "2027-01-07T00:00:00Z", []string{"01-10 00:00 EST"}},
		{"every 6h", "2027-03-14T05:00:00Z", []string{"03-14 07:00 EDT", "03-14 13:00 EDT"}},
		{" Every  2 days", "2027-01-01T17:00:00Z", []string{"01-03 12:00 EST"}},
		{"every hour", "2027-01-01T17:00:00Z", []string{"01-01 13:00 EST"}},
	} {
		var got []string
		for _, at := range times(t, c.when, "America/New_York", c.after, len(c.want)) {
			got = append(got, at.Format("01-02 15:04 MST"))
		}
		assert.Equal(t, c.want, got, c.when)
	}
}

func TestATimingThatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	for timing, words := range map[api.Timing]string{
		{}:                                      "every 6h",
		{When: "every 5s"}:                      "whole minutes",
		{When: "@every 1s"}:                     "whole minutes",
		{When: "every 0m"}:                      "from a minute",
		{When: "every 9999w"}:                   "to a year",
		{When: "0 0 30 2 *"}:                    "never comes",
		{When: "61 * * * *"}:                    "five fields",
		{When: "* * * * * *"}:                   "five fields",
		{When: "@triggered"}:                    "five fields",
		{When: "TZ=UTC"}:                        "schedule's zone",
		{When: "@daily", Zone: "Mars/Olympus"}:  "not a time zone",
		{When: "@daily", Zone: "Local"}:         "not a time zone",
		{When: "@daily", Zone: "Europe/\x00ab"}: "not a time zone",
	} {
		_, err := readClock(&timing)
		assert.ErrorContains(t, err, words, timing)
	}
}
