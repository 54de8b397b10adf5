package remote

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

// runtimeFlags says what runs a task. Each that is given replaces its setting, and an empty one clears it.
type runtimeFlags struct {
	Runtime *string  `help:"What runs the work, such as claude or a worker's command." placeholder:"NAME"`
	Model   *string  `help:"The runtime's name for the model." placeholder:"NAME"`
	Effort  *string  `help:"How hard the model reasons." placeholder:"LEVEL"`
	Label   []string `help:"A label that the worker must have. Repeat it for each." placeholder:"LABEL"`
}

type edit struct {
	OneItem
	Title    *string       `help:"A new title." placeholder:"TEXT"`
	Body     *string       `help:"New details; - reads standard input." placeholder:"TEXT"`
	Note     *string       `help:"The progress so far; - reads standard input." placeholder:"TEXT"`
	Result   *string       `help:"The result; - reads standard input." placeholder:"TEXT"`
	Priority *api.Priority `help:"urgent, high, medium or low." enum:"urgent,high,medium,low" placeholder:"LEVEL"`
	Project  *string       `help:"The project's slug." placeholder:"SLUG"`
	Parent   *string       `help:"The id of the item that this one belongs to." placeholder:"ID"`
	Agent    *string       `help:"The named agent that the task is for." placeholder:"NAME"`
	runtimeFlags
	Plan  *bool    `help:"The agent only reads until a person picks an option." negatable:""`
	After []string `help:"An item that must be finished first. Repeat it for each." placeholder:"ID"`
	At    string   `help:"Start the task at a time, such as 2h or 'tomorrow 9'." placeholder:"TIME"`
	Later bool     `help:"Park the task."`
}

func (c *edit) Run(ctx context.Context, client *api.Client) error {
	if err := readFlags(c.Body, c.Note, c.Result); err != nil {
		return err
	}
	patch := api.Patch{
		Title: c.Title, Body: c.Body, Note: c.Note, Result: c.Result, Priority: c.Priority, Project: c.Project, Parent: c.Parent,
		Agent: c.Agent, Runtime: c.Runtime, Model: c.Model, Effort: c.Effort, Labels: replacement(c.Label), Plan: c.Plan, After: replacement(c.After),
	}
	if c.Later {
		patch.Start = new(api.StartLater)
	}
	if c.At != "" {
		at, err := parseTime(ctx, client, c.At)
		if err != nil {
			return err
		}
		patch.NotBefore = &at
	}
	if patch == (api.Patch{}) {
		return exit(ExitUsage, "say what to change: see intray edit --help")
	}
	return c.changed(patchWhole(ctx, client, c.ID, patch))
}

// patchWhole takes a refused field for a failure, though the other fields have landed.
func patchWhole(ctx context.Context, client *api.Client, id string, patch api.Patch) (api.Item, error) {
	patched, err := client.Patch(ctx, id, patch)
	for _, refusal := range patched.Refused {
		err = errors.Join(err, fmt.Errorf("%s was refused: %s", refusal.Field, refusal.Reason))
	}
	for _, advice := range patched.Advice {
		remark("%s", advice.Message)
	}
	return patched.Item, err
}

// changed prints where an item stands after a call.
func (o Output) changed(item api.Item, err error) error {
	return o.report(item, err, func(w io.Writer) { writeHeading(w, item.Row) })
}

type (
	closeItem struct{ OneItem }
	reopen    struct{ OneItem }
	retry     struct{ OneItem }
	stop      struct{ OneItem }
	undo      struct{ OneItem }
)

func (c *closeItem) Run(ctx context.Context, client *api.Client) error {
	return c.changed(patchWhole(ctx, client, c.ID, api.Patch{Status: new(api.StatusDone)}))
}

func (c *reopen) Run(ctx context.Context, client *api.Client) error {
	return c.changed(patchWhole(ctx, client, c.ID, api.Patch{Status: new(api.StatusOpen)}))
}

func (c *retry) Run(ctx context.Context, client *api.Client) error {
	return c.changed(patchWhole(ctx, client, c.ID, api.Patch{Start: new(api.StartNow)}))
}

func (c *stop) Run(ctx context.Context, client *api.Client) error {
	return c.changed(client.Stop(ctx, c.ID))
}

func (c *undo) Run(ctx context.Context, client *api.Client) error {
	return c.changed(client.Undo(ctx, c.ID))
}
