package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/intray/intray/cmd/internal/cli/tasklist"
	"github.com/intray/intray/server/api"
)

// Import files the tasks in a file.
type Import struct {
	File    string          `arg:"" help:"A text or Markdown list, JSON Lines or a CSV; - is standard input."`
	Format  tasklist.Format `help:"list, jsonl or csv. Defaults to what the file looks like." enum:"auto,list,jsonl,csv" default:"auto" placeholder:"FORMAT"`
	Project string          `help:"The project of every task, whatever the file says." placeholder:"SLUG"`
	Start   bool            `help:"Queue the tasks for agents. Otherwise they are parked in Later."`
	DryRun  bool            `help:"Show what would be filed, and file nothing."`
	Output
	Target
}

// Run prints a line for each task, and the totals on standard error.
func (c *Import) Run(ctx context.Context) error {
	list, err := c.read()
	if err != nil {
		return err
	}
	in := api.Import{Tasks: []api.ImportTask{}, DryRun: c.DryRun, Start: api.StartLater}
	for _, task := range list.Tasks {
		task.Project = cmp.Or(c.Project, task.Project)
		in.Tasks = append(in.Tasks, task)
	}
	if c.Start {
		in.Start = api.StartNow
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	reply, err := client.Import(ctx, in)
	if api.StatusOf(err) == http.StatusRequestEntityTooLarge {
		return fmt.Errorf("the tasks' text is past the limit of %d MiB, so import the file in parts: %w", api.MaxRequest>>20, err)
	}
	if err != nil {
		return err
	}
	defer c.sumUp(list, reply)
	return c.print(reply, func(w io.Writer) {
		for i, task := range reply.Tasks {
			state := cmp.Or(string(in.Tasks[i].Priority), string(api.PriorityMedium))
			if task.Repeat {
				state = "repeat"
			}
			fmt.Fprintf(w, "%s  %-6s  %s\n", task.ID, state, task.Title)
		}
	})
}

func (c *Import) read() (list tasklist.List, err error) {
	file := os.Stdin
	if c.File != fromStdin {
		if file, err = os.Open(c.File); err != nil {
			return list, err
		}
		defer file.Close()
	}
	if list, err = tasklist.Read(file, c.File, c.Format); err != nil {
		return list, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return list, nil
}

func (c *Import) sumUp(list tasklist.List, reply api.Imported) {
	verb, where := "Filed", "parked in Later"
	if c.DryRun {
		verb = "Would file"
	}
	if c.Start {
		where = "queued for agents"
	}
	remark("%s %d, %s. Left out %d filed before and %d finished.", verb, reply.Filed, where, reply.Repeats, list.Finished)
	for _, note := range list.Notes {
		remark("%s", note)
	}
}
