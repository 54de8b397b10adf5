package remote

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// taskFlags is what add and run have in common.
type taskFlags struct {
	Body     *string      `help:"The details, in Markdown. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Attach   []*os.File   `help:"A file to attach before the task starts. Repeat it for each." sep:"none" placeholder:"FILE"`
	Project  string       `help:"The project's slug." placeholder:"SLUG"`
	Priority api.Priority `help:"urgent, high, medium or low." enum:",urgent,high,medium,low" default:"" placeholder:"LEVEL"`
	Parent   string       `help:"The id of the item that this one belongs to." placeholder:"ID"`
	Key      string       `help:"While an item with this key is open, take that one instead." placeholder:"KEY"`
	Plan     bool         `help:"The agent only reads until a person picks an option."`
	After    []string     `help:"An item that must be finished first. Repeat it for each." placeholder:"ID"`
	runtimeFlags
	common
}

// file adds the flags to item. A task with attachments is parked until it has them all.
func (f *taskFlags) file(ctx context.Context, client *api.Client, item api.NewItem) (api.Filed, error) {
	body, err := flagOrPiped(f.Body)
	if err != nil {
		return api.Filed{}, err
	}
	if item.Body != "" && body != "" {
		item.Body += "\n\n"
	}
	item.Body += body
	item.Project, item.Priority, item.Parent, item.Key = f.Project, f.Priority, f.Parent, f.Key
	item.Plan, item.After, item.Labels = f.Plan, f.After, f.Label
	set(&item.Runtime, f.Runtime)
	set(&item.Model, f.Model)
	set(&item.Effort, f.Effort)

	var release *api.Patch
	if f.Attach != nil && item.Kind == api.KindTask && item.Start == "" && item.After == nil && item.NotBefore.IsZero() {
		item.Start, release = api.StartLater, &api.Patch{Start: new(api.StartNow)}
	}
	filed, err := client.File(ctx, item)
	if err != nil {
		return filed, err
	}
	for _, advice := range filed.Advice {
		remark("%s", advice.Message)
	}
	if filed.Repeat {
		remark("That item was open already.")
		return filed, nil
	}
	id := filed.ID
	if _, err = attach(ctx, client, id, f.Attach); err == nil && release != nil {
		filed.Item, err = patchWhole(ctx, client, id, *release)
	}
	if err != nil {
		return filed, fmt.Errorf("%w\nThe item is filed all the same: see intray show %s", err, id)
	}
	return filed, nil
}

// Add files an item.
type Add struct {
	Title     []string `arg:"" help:"What is to be done, or asked."`
	Agent     string   `help:"The named agent that the task is for." placeholder:"NAME"`
	Kind      api.Kind `help:"task, question, review or digest." enum:"task,question,review,digest" default:"task"`
	Option    []string `help:"An answer to offer. Repeat it for each." sep:"none" placeholder:"TEXT"`
	Recommend *int     `help:"The number of the option to recommend, from 1." placeholder:"N"`
	Later     bool     `help:"Park the task instead of queueing it."`
	At        string   `help:"Start the task at a time, such as 2h or 'tomorrow 9'." placeholder:"TIME"`
	taskFlags
}

// Run prints the item's id, and any advice on standard error.
func (c *Add) Run(ctx context.Context, client *api.Client) (err error) {
	item := api.NewItem{Title: strings.Join(c.Title, " "), Kind: c.Kind, Agent: c.Agent}
	if c.Later {
		item.Start = api.StartLater
	}
	for _, text := range c.Option {
		item.Options = append(item.Options, api.Option{Text: text})
	}
	if n := c.Recommend; n != nil {
		if *n < 1 || *n > len(item.Options) {
			return fmt.Errorf("--recommend %d names no option: they count from 1, and --option gave %d", *n, len(item.Options))
		}
		item.Options[*n-1].Recommended = true
	}
	if c.At != "" {
		if item.NotBefore, err = parseTime(ctx, client, c.At); err != nil {
			return err
		}
	}
	filed, err := c.file(ctx, client, item)
	return c.report(filed, err, func(w io.Writer) { fmt.Fprintln(w, filed.ID) })
}
