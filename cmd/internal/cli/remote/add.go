package remote

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// Add files an item.
type Add struct {
	Title     []string     `arg:"" help:"What is to be done, or asked."`
	Body      *string      `help:"The details, in Markdown. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Project   string       `help:"The project's slug." placeholder:"SLUG"`
	Priority  api.Priority `help:"urgent, high, medium or low." enum:",urgent,high,medium,low" default:"" placeholder:"LEVEL"`
	Runtime   string       `help:"What runs the task, such as claude or a worker's command." placeholder:"NAME"`
	Agent     string       `help:"The named agent that the task is for." placeholder:"NAME"`
	Kind      api.Kind     `help:"task, question, review or digest." enum:"task,question,review,digest" default:"task"`
	Parent    string       `help:"The id of the item that this one belongs to." placeholder:"ID"`
	Option    []string     `help:"An answer to offer. Repeat it for each." sep:"none" placeholder:"TEXT"`
	Recommend *int         `help:"The number of the option to recommend, from 1." placeholder:"N"`
	Later     bool         `help:"Park the task instead of queueing it."`
	Output
	Target
}

// Run prints the item's id, and any advice on standard error.
func (c *Add) Run(ctx context.Context) error {
	item, err := c.item()
	if err != nil {
		return err
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	filed, err := client.File(ctx, item)
	if err != nil {
		return err
	}
	return c.print(filed, func(w io.Writer) {
		fmt.Fprintln(w, filed.ID)
		if filed.Repeat {
			fmt.Fprintln(os.Stderr, "That item was open already.")
		}
		for _, advice := range filed.Advice {
			fmt.Fprintln(os.Stderr, Printable(advice.Message))
		}
	})
}

func (c *Add) item() (item api.NewItem, err error) {
	item = api.NewItem{
		Title: strings.Join(c.Title, " "), Kind: c.Kind, Project: c.Project,
		Parent: c.Parent, Priority: c.Priority, Runtime: c.Runtime, Agent: c.Agent,
	}
	if c.Later {
		item.Start = api.StartLater
	}
	for _, text := range c.Option {
		item.Options = append(item.Options, api.Option{Text: text})
	}
	if n := c.Recommend; n != nil {
		if *n < 1 || *n > len(item.Options) {
			return item, fmt.Errorf("--recommend %d names no option: they count from 1, and --option gave %d", *n, len(item.Options))
		}
		item.Options[*n-1].Recommended = true
	}
	item.Body, err = flagOrPiped(c.Body)
	return item, err
}
