package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/intray/intray/server/api"
)

const timeLayout = "Mon 2 Jan 2006 15:04 -07:00"

// Schedule is the commands of schedules.
type Schedule struct {
	Add     scheduleAdd     `cmd:"" help:"Make a schedule, and print its next runs."`
	Preview schedulePreview `cmd:"" help:"Print the next runs that a schedule would have."`
	Ls      scheduleList    `cmd:"" help:"List the schedules."`
	Show    scheduleShow    `cmd:"" help:"Print a schedule's next runs, and its past runs and skips."`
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
	Output
	Target
}

func (c *scheduleAdd) Run(ctx context.Context) error {
	input, err := flagOrPiped(c.Input)
	if err != nil {
		return err
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	made, err := client.CreateSchedule(ctx, api.NewSchedule{
		Name: c.Name, Timing: api.Timing(c.timingFlags), Agent: c.Agent, Workflow: c.Workflow, Project: c.Project, Input: input,
	})
	if err != nil {
		return err
	}
	return c.print(made, func(w io.Writer) { writeTimes(w, made.Next) })
}

type schedulePreview struct {
	timingFlags
	Output
	Target
}

func (c *schedulePreview) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	times, err := client.PreviewSchedule(ctx, api.Timing(c.timingFlags))
	if err != nil {
		return err
	}
	return c.print(times, func(w io.Writer) { writeTimes(w, times.Next) })
}

type scheduleList struct {
	Output
	Target
}

func (c *scheduleList) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	schedules, err := client.Schedules(ctx)
	if err != nil {
		return err
	}
	return c.print(api.Schedules{Schedules: schedules}, func(w io.Writer) {
		if len(schedules) == 0 {
			fmt.Fprintln(os.Stderr, "No schedules.")
		}
		for _, s := range schedules {
			writeSchedule(w, s)
		}
	})
}

type scheduleShow struct {
	named
	Output
}

func (c *scheduleShow) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	s, err := client.Schedule(ctx, c.Name)
	if err != nil {
		return err
	}
	return c.print(s, func(w io.Writer) {
		writeSchedule(w, s)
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

type scheduleRun struct {
	named
	Output
}

func (c *scheduleRun) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	filed, err := client.RunSchedule(ctx, c.Name)
	if err != nil {
		return err
	}
	return c.print(filed, func(w io.Writer) { fmt.Fprintln(w, filed.ID) })
}

type (
	schedulePause  struct{ named }
	scheduleResume struct{ named }
	scheduleRemove struct{ named }
)

func (c *schedulePause) Run(ctx context.Context) error  { return c.setPaused(ctx, true) }
func (c *scheduleResume) Run(ctx context.Context) error { return c.setPaused(ctx, false) }

func (c *named) setPaused(ctx context.Context, paused bool) error {
	client, err := c.Connect(ctx)
	if err == nil {
		_, err = client.PatchSchedule(ctx, c.Name, api.SchedulePatch{Paused: &paused})
	}
	return err
}

func (c *scheduleRemove) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	return client.RemoveSchedule(ctx, c.Name)
}

func writeSchedule(w io.Writer, s api.Schedule) {
	state := cmp.Or(s.Stopped, "paused")
	if len(s.Next) > 0 {
		state = "next " + s.Next[0].Format(timeLayout)
	}
	fmt.Fprintf(w, "%s  %s %s  (starts %s · %s)\n", s.Name, s.When, s.Zone, cmp.Or(s.Agent, s.Workflow), state)
}

func writeTimes(w io.Writer, times []time.Time) {
	for i, at := range times {
		if i == 0 {
			fmt.Fprintln(w, "Next runs:")
		}
		fmt.Fprintln(w, "  "+at.Format(timeLayout))
	}
}
