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
	Runs   workflowRuns   `cmd:"" help:"List a workflow's latest runs."`
	Steps  workflowSteps  `cmd:"" help:"Print where each step of a run stands."`
	Retry  workflowRetry  `cmd:"" help:"Run a step again."`
	Cancel workflowCancel `cmd:"" help:"Cancel a run, and stop its steps."`
}

type workflowSave struct {
	byName
	File *os.File `arg:"" help:"The YAML file; - reads standard input."`
}

func (c *workflowSave) Run(ctx context.Context, client *api.Client) error {
	defer c.File.Close()
	source, err := readText(c.File)
	if err != nil {
		return fmt.Errorf("read %s: %w", c.File.Name(), err)
	}
	saved, err := client.PatchWorkflow(ctx, c.Name, source)
	if api.StatusOf(err) == http.StatusNotFound {
		saved, err = client.CreateWorkflow(ctx, c.Name, source)
	}
	return c.report(saved, err, func(w io.Writer) { fmt.Fprintf(w, "%s  (%s)\n", saved.Name, stepNames(saved)) })
}

func stepNames(workflow api.Workflow) string {
	var steps []string
	for _, step := range workflow.Steps {
		steps = append(steps, step.Name)
	}
	return strings.Join(steps, ", ")
}

type workflowList struct{ common }

func (c *workflowList) Run(ctx context.Context, client *api.Client) error {
	workflows, err := client.Workflows(ctx)
	return c.report(api.Workflows{Workflows: workflows}, err, func(w io.Writer) {
		table(w, workflows, "workflows", "NAME STEPS DESCRIPTION", func(workflow api.Workflow) []string {
			return []string{workflow.Name, stepNames(workflow), workflow.Description}
		})
	})
}

type workflowShow struct{ byName }

func (c *workflowShow) Run(ctx context.Context, client *api.Client) error {
	workflow, err := client.Workflow(ctx, c.Name)
	return c.report(workflow, err, func(w io.Writer) { writeText(w, workflow.Source) })
}

type workflowRemove struct{ byName }

func (c *workflowRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveWorkflow(ctx, c.Name))
}
