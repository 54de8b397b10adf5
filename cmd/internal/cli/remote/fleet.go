package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
)

// Fleet is the commands for what holds on all workers.
type Fleet struct {
	Show   fleetShow   `cmd:"" default:"withargs" help:"Print the pauses and the caps. This is the default."`
	Pause  fleetPause  `cmd:"" help:"Pause all work, or a project's."`
	Resume fleetResume `cmd:"" help:"End that pause."`
	Cap    fleetCap    `cmd:"" help:"Set how much agents may use before a person is asked."`
	Usage  fleetUsage  `cmd:"" help:"Print what was used, by day and project."`
}

type fleetShow struct{ common }

func (c *fleetShow) Run(ctx context.Context, client *api.Client) error {
	fleet, err := client.Fleet(ctx)
	return c.report(fleet, err, func(w io.Writer) {
		caps := func(a api.Amounts) string {
			return cmp.Or(strings.TrimSuffix(when(a.Minutes > 0, fmt.Sprintf("%g minutes, ", a.Minutes))+when(a.Sessions > 0, fmt.Sprintf("%d sessions, ", a.Sessions))+
				when(a.Tokens > 0, fmt.Sprintf("%d tokens, ", a.Tokens))+when(a.Cost > 0, fmt.Sprintf("$%.2f", a.Cost)), ", "), "none")
		}
		writeFields(w, "paused", cmp.Or(when(fleet.Paused, "everything"), strings.Join(fleet.PausedProjects, ","), "nothing"),
			"task cap", caps(fleet.Caps.Task), "day cap", caps(fleet.Caps.Day))
	})
}

type fleetPause struct {
	Project string `arg:"" optional:"" help:"A project's slug. Defaults to everything."`
	common
}

func (c *fleetPause) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.Pause(ctx, api.Pause{Project: c.Project, Paused: true}))
}

type fleetResume struct{ fleetPause }

func (c *fleetResume) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.Pause(ctx, api.Pause{Project: c.Project}))
}

type fleetCap struct {
	Per      string   `arg:"" enum:"task,day" help:"task or day."`
	Minutes  *float64 `help:"Minutes of running. 0 lifts this cap, as it does the others." placeholder:"N"`
	Sessions *int64   `help:"Sessions." placeholder:"N"`
	Tokens   *int64   `help:"Tokens." placeholder:"N"`
	Cost     *float64 `help:"US dollars." placeholder:"N"`
	common
}

func (c *fleetCap) Run(ctx context.Context, client *api.Client) error {
	fleet, err := client.Fleet(ctx)
	if err != nil {
		return err
	}
	amounts := &fleet.Caps.Task
	if c.Per == "day" {
		amounts = &fleet.Caps.Day
	}
	set(&amounts.Minutes, c.Minutes)
	set(&amounts.Sessions, c.Sessions)
	set(&amounts.Tokens, c.Tokens)
	set(&amounts.Cost, c.Cost)
	return c.quiet(fleet.Caps, client.SetCaps(ctx, fleet.Caps))
}

type fleetUsage struct {
	Days int `help:"How many days of UTC, ending today; at most 90." default:"14"`
	common
}

func (c *fleetUsage) Run(ctx context.Context, client *api.Client) error {
	usage, err := client.Usage(ctx, api.UsageQuery{Days: c.Days})
	return c.report(usage, err, func(w io.Writer) {
		table(w, usage.Rows, "sessions in those days", "DAY PROJECT SESSIONS MINUTES TOKENS COST", func(r api.UsageRow) []string {
			// A sum that lacks some sessions is a least figure, and one that lacks all is none.
			sum := func(text string, unknown int64) string {
				return when(unknown < r.Sessions, text+when(unknown > 0, "+"))
			}
			return []string{
				r.Day, r.Project, strconv.FormatInt(r.Sessions, 10), fmt.Sprintf("%.1f", r.Minutes),
				sum(strconv.FormatInt(r.Tokens, 10), r.NoTokens), sum(fmt.Sprintf("$%.2f", r.Cost), r.NoCost),
			}
		})
	})
}
