package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/intray/intray/server/api"
)

// Schedule is the commands of schedules.
type Schedule struct {
	Add     scheduleAdd     `cmd:"" help:"Make a schedule, and print its next runs."`
	Preview schedulePreview `cmd:"" help:"Print the next runs that a schedule would have."`
	Ls      scheduleList    `cmd:"" help:"List the schedules."`
	Show    scheduleShow    `cmd:"" help:"Print a schedule's next runs, and its past runs and skips."`
	Set     scheduleSet     `cmd:"" help:"Change a schedule."`
	Now     scheduleRun     `cmd:"" name:"run" help:"Run a schedule now, and print the item's id."`
	Pause   schedulePause   `cmd:"" help:"Pause a schedule."`
	Resume  scheduleResume  `cmd:"" help:"Resume a schedule, as its sponsor."`
	Rm      scheduleRemove  `cmd:"" help:"Remove a schedule."`
}

type timingFlags struct {
	When string `arg:"" help:"'every 6h', or the five fields of cron, in quotes."`
	Zone string `help:"The time zone, such as Europe/Paris. Defaults to UTC." placeholder:"ZONE"`
}

type scheduleAdd struct {
	Name string `arg:"" help:"Lower-case letters, digits and dashes."`
	timingFlags
	Agent    string  `help:"The agent that it starts." xor:"starts" required:"" placeholder:"NAME"`
	Workflow string  `help:"The workflow that it starts." xor:"starts" required:"" placeholder:"NAME"`
	Project  string  `help:"The project's slug." placeholder:"SLUG"`
	Input    *string `help:"The details of each run. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	common
}

func (c *scheduleAdd) Run(ctx context.Context, client *api.Client) error {
	input, err := flagOrPiped(c.Input)
	if err != nil {
		return err
	}
	made, err := client.CreateSchedule(ctx, api.NewSchedule{
		Name: c.Name, Timing: api.Timing(c.timingFlags), Agent: c.Agent, Workflow: c.Workflow, Project: c.Project, Input: input,
	})
	return c.report(made, err, func(w io.Writer) { writeTimes(w, made.Next) })
}

type schedulePreview struct {
	timingFlags
	common
}

func (c *schedulePreview) Run(ctx context.Context, client *api.Client) error {
	times, err := client.PreviewSchedule(ctx, api.Timing(c.timingFlags))
	return c.report(times, err, func(w io.Writer) { writeTimes(w, times.Next) })
}

type scheduleList struct{ common }

func (c *scheduleList) Run(ctx context.Context, client *api.Client) error {
	schedules, err := client.Schedules(ctx)
	return c.report(api.Schedules{Schedules: schedules}, err, func(w io.Writer) { writeSchedules(w, schedules...) })
}

type scheduleShow struct{ byName }

func (c *scheduleShow) Run(ctx context.Context, client *api.Client) error {
	s, err := client.Schedule(ctx, c.Name)
	return c.report(s, err, func(w io.Writer) {
		writeSchedules(w, s)
		writeQuoted(w, s.Input)
		writeTimes(w, s.Next)
		for _, firing := range s.Log {
			what := "ran as " + firing.Item
			if firing.Skipped > 0 {
				what = fmt.Sprintf("skipped %d: %s", firing.Skipped, firing.Reason)
			}
			fmt.Fprintf(w, "%s  %s\n", firing.At.Format(timeLayout), what)
		}
	})
}

type scheduleRun struct{ byName }

func (c *scheduleRun) Run(ctx context.Context, client *api.Client) error {
	filed, err := client.RunSchedule(ctx, c.Name)
	return c.report(filed, err, func(w io.Writer) { fmt.Fprintln(w, filed.ID) })
}

type (
	schedulePause  struct{ byName }
	scheduleResume struct{ byName }
	scheduleRemove struct{ byName }
)

func (c *schedulePause) Run(ctx context.Context, client *api.Client) error {
	return c.quiet(client.PatchSchedule(ctx, c.Name, api.SchedulePatch{Paused: new(true)}))
}

func (c *scheduleResume) Run(ctx context.Context, client *api.Client) error {
	return c.quiet(client.PatchSchedule(ctx, c.Name, api.SchedulePatch{Paused: new(false)}))
}

func (c *scheduleRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveSchedule(ctx, c.Name))
}

type scheduleSet struct {
	byName
	When     *string `help:"'every 6h', or the five fields of cron." placeholder:"WHEN"`
	Zone     *string `help:"The time zone." placeholder:"ZONE"`
	Agent    *string `help:"The agent that it starts." xor:"starts" placeholder:"NAME"`
	Workflow *string `help:"The workflow that it starts." xor:"starts" placeholder:"NAME"`
	Project  *string `help:"The project's slug." placeholder:"SLUG"`
	Input    *string `help:"The details of each run; - reads standard input." placeholder:"TEXT"`
}

func (c *scheduleSet) Run(ctx context.Context, client *api.Client) error {
	if err := readFlags(c.Input); err != nil {
		return err
	}
	s, err := client.PatchSchedule(ctx, c.Name, api.SchedulePatch{When: c.When, Zone: c.Zone, Agent: c.Agent, Workflow: c.Workflow, Project: c.Project, Input: c.Input})
	return c.report(s, err, func(w io.Writer) { writeSchedules(w, s) })
}

func writeSchedules(w io.Writer, schedules ...api.Schedule) {
	table(w, schedules, "schedules", "NAME WHEN ZONE STARTS NEXT", func(s api.Schedule) []string {
		next := cmp.Or(s.Stopped, "paused")
		if len(s.Next) > 0 {
			next = s.Next[0].Format(timeLayout)
		}
		return []string{s.Name, s.When, s.Zone, cmp.Or(s.Agent, s.Workflow), next}
	})
}

func writeTimes(w io.Writer, times []time.Time) {
	for i, at := range times {
		if i == 0 {
			fmt.Fprintln(w, "Next runs:")
		}
		fmt.Fprintln(w, "  "+at.Format(timeLayout))
	}
}
