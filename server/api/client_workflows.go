package api

import (
	"context"
	"net/http"
)

// CreateWorkflow adds a workflow.
func (c *Client) CreateWorkflow(ctx context.Context, name, source string) (Workflow, error) {
	return call[Workflow](ctx, c, request{method: http.MethodPost, url: c.Endpoint("workflows"), body: NewWorkflow{name, WorkflowPatch{source}}})
}

// PatchWorkflow replaces a workflow's source.
func (c *Client) PatchWorkflow(ctx context.Context, name, source string) (Workflow, error) {
	return call[Workflow](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("workflows", name), body: WorkflowPatch{source}})
}

// RemoveWorkflow removes a workflow with its schedules and hooks.
func (c *Client) RemoveWorkflow(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("workflows", name)})
}

// Workflow reads a workflow.
func (c *Client) Workflow(ctx context.Context, name string) (Workflow, error) {
	return call[Workflow](ctx, c, request{method: http.MethodGet, url: c.Endpoint("workflows", name)})
}

// Workflows lists the workflows.
func (c *Client) Workflows(ctx context.Context) ([]Workflow, error) {
	reply, err := call[Workflows](ctx, c, request{method: http.MethodGet, url: c.Endpoint("workflows")})
	return reply.Workflows, err
}

// StartRun starts a workflow. Closing the run cancels it, and starting one of its steps retries that.
func (c *Client) StartRun(ctx context.Context, workflow string, in NewRun) (Filed, error) {
	return call[Filed](ctx, c, request{method: http.MethodPost, url: c.Endpoint("workflows", workflow, "runs"), body: in})
}

// Runs lists a workflow's latest runs, newest first.
func (c *Client) Runs(ctx context.Context, workflow string) ([]Row, error) {
	reply, err := call[Rows](ctx, c, request{method: http.MethodGet, url: c.Endpoint("workflows", workflow, "runs")})
	return reply.Items, err
}

// Steps lists a run's steps.
func (c *Client) Steps(ctx context.Context, run string) ([]Row, error) {
	reply, err := call[Rows](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", run, "steps")})
	return reply.Items, err
}
