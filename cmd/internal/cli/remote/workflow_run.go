package remote

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/intray/intray/server/api"
)

type workflowRun struct {
	byName
	Input   *string `help:"Text for every step. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Title   string  `help:"Defaults to the name and the input's first line." placeholder:"TEXT"`
	Project string  `help:"The project's slug." placeholder:"SLUG"`
}

func (c *workflowRun) Run(ctx context.Context, client *api.Client) error {
	input, err := flagOrPiped(c.Input)
	if err != nil {
		return err
	}
	run, err := client.StartRun(ctx, c.Name, api.NewRun{Input: input, Title: c.Title, Project: c.Project})
	return c.report(run, err, func(w io.Writer) { fmt.Fprintln(w, run.ID) })
}

type workflowRuns struct{ byName }

func (c *workflowRuns) Run(ctx context.Context, client *api.Client) error {
	runs, err := client.Runs(ctx, c.Name)
	return c.report(api.Rows{Items: runs}, err, func(w io.Writer) {
		table(w, runs, "runs", "ID STARTED LANE TITLE", func(run api.Row) []string {
			return []string{run.ID, clock(&run.CreatedAt), string(run.Lane), run.Title}
		})
	})
}

// onRun is the arguments of a command on one run.
type onRun struct{ OneItem }

// ProvideSteps lets Run take the steps as an argument.
func (c *onRun) ProvideSteps(ctx context.Context, client *api.Client) ([]api.Row, error) {
	steps, err := client.Steps(ctx, c.ID)
	if err == nil && len(steps) == 0 {
		err = fmt.Errorf("%s is not a workflow's run: give the id that intray workflow run printed", c.ID)
	}
	return steps, err
}

type workflowSteps struct{ onRun }

func (c *workflowSteps) Run(steps []api.Row) error {
	return c.print(api.Rows{Items: steps}, func(w io.Writer) {
		for _, step := range steps {
			fmt.Fprintf(w, "%s  %s  (%s)\n", step.ID, step.Step.Name, api.OneLine(step.StepState()))
			writeOptions(w, step.Offer)
		}
	})
}

type workflowRetry struct {
	onRun
	Step string `arg:"" help:"The step's name."`
}

func (c *workflowRetry) Run(ctx context.Context, client *api.Client, steps []api.Row) error {
	at := slices.IndexFunc(steps, func(step api.Row) bool { return step.Step.Name == c.Step })
	if at < 0 {
		return fmt.Errorf("the run has no step %q: see intray workflow steps %s", c.Step, c.ID)
	}
	if steps[at].Lane != api.LaneInbox {
		return fmt.Errorf("%s is not stuck (%s): only a step that is in the inbox can be retried", c.Step, steps[at].StepState())
	}
	return c.quiet(patchWhole(ctx, client, steps[at].ID, api.Patch{Start: new(api.StartNow)}))
}

type workflowCancel struct{ onRun }

func (c *workflowCancel) Run(ctx context.Context, client *api.Client, _ []api.Row) error {
	return c.quiet(patchWhole(ctx, client, c.ID, api.Patch{Status: new(api.StatusDone)}))
}
