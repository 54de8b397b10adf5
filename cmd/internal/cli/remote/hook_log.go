package remote

import (
	"context"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

type hookLog struct {
	oneHook
	Delivery string `arg:"" optional:"" help:"The delivery whose payload to print."`
}

func (c *hookLog) Run(ctx context.Context, client *api.Client) error {
	if c.Delivery != "" {
		delivery, err := client.HookDelivery(ctx, c.Hook, c.Delivery)
		return c.report(delivery, err, func(w io.Writer) { writeText(w, delivery.Payload) })
	}
	log, err := client.HookDeliveries(ctx, c.Hook)
	return c.report(api.HookDeliveries{Deliveries: log}, err, func(w io.Writer) { writeDeliveries(w, log...) })
}

func writeDeliveries(w io.Writer, log ...api.HookDelivery) {
	table(w, log, "signed deliveries", "ID AT EVENT OUTCOME ITEM DETAIL", func(d api.HookDelivery) []string {
		return []string{d.ID, clock(&d.At), d.Event, string(d.Outcome), d.Item, d.Detail}
	})
}

type hookReplay struct {
	oneHook
	Delivery string `arg:"" help:"Its id in the log."`
}

func (c *hookReplay) Run(ctx context.Context, client *api.Client) error {
	delivery, err := client.ReplayDelivery(ctx, c.Hook, c.Delivery)
	return c.report(delivery, err, func(w io.Writer) { writeDeliveries(w, delivery) })
}

type hookPreview struct {
	oneHook
	Delivery string `arg:"" optional:"" help:"Its id in the log. Defaults to the latest."`
	hookRules
}

func (c *hookPreview) Run(ctx context.Context, client *api.Client) error {
	draft, err := client.PreviewHook(ctx, c.Hook, api.HookPreview{Delivery: c.Delivery, HookPatch: c.patch()})
	return c.report(draft, err, func(w io.Writer) {
		fmt.Fprintf(w, "Event:  %s\nEffect: %s\nKey:    %s\nTitle:  %s\n", draft.Event, draft.Effect, api.OneLine(draft.Key), draft.Title)
		writeQuoted(w, draft.Body)
	})
}
