package remote

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// Workflow is the commands of workflows.
type Workflow struct {
	Save   workflowSave   `cmd:"" help:"Check a workflow's YAML, and add or replace it."`
	Ls     workflowList   `cmd:"" help:"List the workflows."`
	Show   workflowShow   `cmd:"" help:"Print a workflow's YAML."`
	Rm     workflowRemove `cmd:"" help:"Remove a workflow, with its schedules and webhooks."`
	Start  workflowRun    `cmd:"" name:"run" help:"Start a run, and print its id."`
	Steps  workflowSteps  `cmd:"" help:"Print where each step of a run stands."`
	Retry  workflowRetry  `cmd:"" help:"Run a step again."`
	Cancel workflowCancel `cmd:"" help:"Cancel a run, and stop its steps."`
}

type workflowSave struct {
	named
	File *os.File `arg:"" help:"The YAML file; - reads standard input."`
	Output
}

func (c *workflowSave) Run(ctx context.Context) error {
	defer c.File.Close()
	source, err := readText(c.File)
	if err != nil {
		return fmt.Errorf("read %s: %w", c.File.Name(), err)
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	saved, err := client.PatchWorkflow(ctx, c.Name, source)
	if api.StatusOf(err) == http.StatusNotFound {
		saved, err = client.CreateWorkflow(ctx, c.Name, source)
	}
	if err != nil {
		return err
	}
	return c.print(saved, func(w io.Writer) { writeWorkflow(w, saved) })
}

func writeWorkflow(w io.Writer, workflow api.Workflow) {
	var steps []string
	for _, step := range workflow.Steps {
		steps = append(steps, step.Name)
	}
	fmt.Fprintf(w, "%s  (%s)\n", workflow.Name, strings.Join(steps, ", "))
	writeQuoted(w, workflow.Description)
}

type workflowList struct {
	Output
	Target
}

func (c *workflowList) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	workflows, err := client.Workflows(ctx)
	if err != nil {
		return err
	}
	return c.print(api.Workflows{Workflows: workflows}, func(w io.Writer) {
		if len(workflows) == 0 {
			fmt.Fprintln(os.Stderr, "No workflows.")
		}
		for _, workflow := range workflows {
			writeWorkflow(w, workflow)
		}
	})
}

type workflowShow struct {
	named
	Output
}

func (c *workflowShow) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	workflow, err := client.Workflow(ctx, c.Name)
	if err != nil {
		return err
	}
	return c.print(workflow, func(w io.Writer) { fmt.Fprintln(w, strings.TrimRight(lineEnds.Replace(workflow.Source), "\n")) })
}

type workflowRemove struct{ named }

func (c *workflowRemove) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	return client.RemoveWorkflow(ctx, c.Name)
}
