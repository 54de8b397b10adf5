package remote

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/intray/intray/server/api"
)

type hookLog struct {
	oneHook
	Delivery string `arg:"" optional:"" help:"The delivery whose payload to print."`
}

func (c *hookLog) Run(ctx context.Context) error {
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	if c.Delivery != "" {
		delivery, err := client.HookDelivery(ctx, id, c.Delivery)
		if err != nil {
			return err
		}
		return c.print(delivery, func(w io.Writer) { fmt.Fprintln(w, lineEnds.Replace(delivery.Payload)) })
	}
	log, err := client.HookDeliveries(ctx, id)
	if err != nil {
		return err
	}
	return c.print(api.HookDeliveries{Deliveries: log}, func(w io.Writer) {
		if len(log) == 0 {
			fmt.Fprintln(os.Stderr, "No signed delivery has arrived.")
		}
		for _, delivery := range log {
			writeDelivery(w, delivery)
		}
	})
}

func writeDelivery(w io.Writer, d api.HookDelivery) {
	fmt.Fprintf(w, "%s  %s  %s  %s\n", d.ID, d.At.Local().Format(time.DateTime), oneLine(d.Event), oneLine(string(d.Outcome)+" "+d.Item))
	writeQuoted(w, d.Detail)
}

type hookReplay struct {
	oneHook
	Delivery string `arg:"" help:"Its id in the log."`
}

func (c *hookReplay) Run(ctx context.Context) error {
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	delivery, err := client.ReplayDelivery(ctx, id, c.Delivery)
	if err != nil {
		return err
	}
	return c.print(delivery, func(w io.Writer) { writeDelivery(w, delivery) })
}

type hookPreview struct {
	oneHook
	Delivery string `arg:"" optional:"" help:"Its id in the log. Defaults to the latest."`
	hookRules
}

func (c *hookPreview) Run(ctx context.Context) error {
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	draft, err := client.PreviewHook(ctx, id, api.HookPreview{Delivery: c.Delivery, HookPatch: c.patch()})
	if err != nil {
		return err
	}
	return c.print(draft, func(w io.Writer) {
		fmt.Fprintf(w, "Event:  %s\nEffect: %s\nKey:    %s\nTitle:  %s\n", draft.Event, draft.Effect, oneLine(draft.Key), draft.Title)
		writeQuoted(w, draft.Body)
	})
}
