package remote

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/intray/intray/server/api"
)

// previewPoll paces the wait for a preview's address.
const previewPoll = time.Second / 2

// Preview starts or stops a task's preview.
type Preview struct {
	OneItem
	Stop bool `help:"End the preview now."`
}

// Run prints only the address, once the preview listens.
func (c *Preview) Run(ctx context.Context, client *api.Client) error {
	if c.Stop {
		return c.done(client.StopPreview(ctx, c.ID))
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
	remark("It runs until %s.", task.Preview.Until.Local().Format("15:04"))
	return c.print(task.Preview, func(w io.Writer) { fmt.Fprintln(w, task.Preview.URL) })
}
