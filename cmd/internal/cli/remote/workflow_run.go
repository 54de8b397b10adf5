package remote

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/intray/intray/server/api"
)

type workflowRun struct {
	named
	Input   *string `help:"Text for every step. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Title   string  `help:"Defaults to the name and the input's first line." placeholder:"TEXT"`
	Project string  `help:"The project's slug." placeholder:"SLUG"`
	Output
}

func (c *workflowRun) Run(ctx context.Context) error {
	input, err := flagOrPiped(c.Input)
	if err != nil {
		return err
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	run, err := client.StartRun(ctx, c.Name, api.NewRun{Input: input, Title: c.Title, Project: c.Project})
	if err != nil {
		return err
	}
	return c.print(run, func(w io.Writer) { fmt.Fprintln(w, run.ID) })
}

// onRun is the arguments of a command on one run.
type onRun struct {
	ID string `arg:"" name:"run" help:"The run's id."`
	Target
}

func (c *onRun) steps(ctx context.Context) (*api.Client, []api.Row, error) {
	client, err := c.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	steps, err := client.Steps(ctx, c.ID)
	if err == nil && len(steps) == 0 {
		err = fmt.Errorf("%s is not a workflow's run: give the id that intray workflow run printed", c.ID)
	}
	return client, steps, err
}

type workflowSteps struct {
	onRun
	Output
}

func (c *workflowSteps) Run(ctx context.Context) error {
	_, steps, err := c.steps(ctx)
	if err != nil {
		return err
	}
	return c.print(api.Rows{Items: steps}, func(w io.Writer) {
		for _, step := range steps {
			fmt.Fprintf(w, "%s  %s  (%s)\n", step.ID, step.Step.Name, step.StepState())
			writeOptions(w, step.Offer)
		}
	})
}

type workflowRetry struct {
	onRun
	Step string `arg:"" help:"The step's name."`
}

func (c *workflowRetry) Run(ctx context.Context) error {
	client, steps, err := c.steps(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(steps, func(step api.Row) bool { return step.Step.Name == c.Step })
	if at < 0 {
		return fmt.Errorf("the run has no step %q: see intray workflow steps %s", c.Step, c.ID)
	}
	if steps[at].Lane != api.LaneInbox {
		return fmt.Errorf("%s is not stuck (%s): only a step that is in the inbox can be retried", c.Step, steps[at].StepState())
	}
	return patchWhole(ctx, client, steps[at].ID, api.Patch{Start: new(api.StartNow)})
}

type workflowCancel struct{ onRun }

func (c *workflowCancel) Run(ctx context.Context) error {
	client, _, err := c.steps(ctx)
	if err != nil {
		return err
	}
	return patchWhole(ctx, client, c.ID, api.Patch{Status: new(api.StatusDone)})
}

// patchWhole takes a refused field for a failure.
func patchWhole(ctx context.Context, client *api.Client, id string, patch api.Patch) error {
	patched, err := client.Patch(ctx, id, patch)
	if err == nil && len(patched.Refused) > 0 {
		return fmt.Errorf("refused: %s", patched.Refused[0].Reason)
	}
	return err
}
