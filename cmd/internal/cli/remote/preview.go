package remote

import (
	"context"
	"fmt"
	"os"
	"time"
)

// previewPoll paces the wait for a preview's address.
const previewPoll = time.Second / 2

// Preview starts or stops a task's preview.
type Preview struct {
	ID   string `arg:"" help:"The task's id."`
	Stop bool   `help:"End the preview now."`
	Target
}

// Run prints only the address, once the preview listens.
func (c *Preview) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	if c.Stop {
		return client.StopPreview(ctx, c.ID)
	}
	task, err := client.StartPreview(ctx, c.ID)
	for ; err == nil && task.Preview != nil && task.Preview.URL == ""; task, err = client.Get(ctx, c.ID) {
		time.Sleep(previewPoll) // the next call ends with ctx
	}
	switch {
	case err != nil:
		return err
	case task.Preview == nil:
		return fmt.Errorf("the preview has ended: `intray ls` or `intray show %s` says why", task.ID)
	}
	fmt.Fprintln(os.Stderr, "It runs until", task.Preview.Until.Local().Format("15:04."))
	fmt.Println(Printable(task.Preview.URL))
	return nil
}
