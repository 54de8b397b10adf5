package view

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/intray/intray/server/api"
)

// Usage is the page of what agents have used.
type Usage struct {
	Frame
	Report api.UsageReport
}

// gauge is one of the things that are charted.
type gauge struct {
	name string
	read func(api.UsageRow) (amount float64, unknown int64)
	word func(float64) string
}

var gauges = []gauge{
	{
		"Time", func(r api.UsageRow) (float64, int64) { return r.Minutes, 0 },
		func(minutes float64) string { return sessionTime(time.Duration(minutes * float64(time.Minute))) },
	},
	{
		"Tokens", func(r api.UsageRow) (float64, int64) { return float64(r.Tokens), r.NoTokens },
		func(tokens float64) string { return sessionTokens(int64(tokens)) },
	},
	{"Cost", func(r api.UsageRow) (float64, int64) { return r.Cost, r.NoCost }, dollars},
}

func dollars(cost float64) string {
	if cost > 0 && cost < 0.01 {
		return "under $0.01"
	}
	return "$" + humanize.FormatFloat("#,###.##", cost)
}

// reading is a gauge's sum over some sessions, of which some may have reported nothing.
type reading struct {
	gauge
	amount            float64
	sessions, unknown int64
}

func (g gauge) sum(rows []api.UsageRow) reading {
	r := reading{gauge: g}
	for _, row := range rows {
		amount, unknown := g.read(row)
		r.amount, r.sessions, r.unknown = r.amount+amount, r.sessions+row.Sessions, r.unknown+unknown
	}
	return r
}

func (r reading) String() string {
	switch {
	case r.sessions == 0:
		return "None"
	case r.unknown == r.sessions:
		return "Unknown"
	case r.unknown > 0:
		return r.word(r.amount) + " or more"
	}
	return r.word(r.amount)
}

// daily gives a reading for each day of the report, and the highest of them.
func (u Usage) daily(g gauge, rows []api.UsageRow) (days []reading, peak float64) {
	byDay := splitUsage(rows, func(r api.UsageRow) string { return r.Day })
	for _, day := range u.Report.Days {
		r := g.sum(byDay[day])
		days, peak = append(days, r), max(peak, r.amount)
	}
	return days, peak
}

// projects gives each project's rows, the busiest first.
func (u Usage) projects() [][]api.UsageRow {
	byProject := splitUsage(u.Report.Rows, func(r api.UsageRow) string { return r.Project })
	return slices.SortedFunc(maps.Values(byProject), func(a, b []api.UsageRow) int {
		return cmp.Or(cmp.Compare(gauges[0].sum(b).amount, gauges[0].sum(a).amount), cmp.Compare(a[0].Project, b[0].Project))
	})
}

func splitUsage(rows []api.UsageRow, key func(api.UsageRow) string) map[string][]api.UsageRow {
	parts := map[string][]api.UsageRow{}
	for _, row := range rows {
		parts[key(row)] = append(parts[key(row)], row)
	}
	return parts
}

// barHeight gives a bar's share of its chart, in percent. Anything above zero can be seen.
func barHeight(amount, peak float64) int {
	if amount <= 0 {
		return 0
	}
	return max(int(amount/peak*100), 3)
}

func shortDay(day string) string {
	at, _ := time.Parse(time.DateOnly, day) // the server wrote it
	return at.Format("2 Jan")
}
