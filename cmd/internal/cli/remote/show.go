package remote

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// Show prints an item, its thread and its options.
type Show struct{ OneItem }

type thread struct {
	Item   api.Item    `json:"item"`
	Events []api.Event `json:"events"`
}

// Run prints the options last, where they stay on the screen.
func (c *Show) Run(ctx context.Context, client *api.Client) error {
	t, err := readThread(ctx, client, c.ID)
	return c.report(t, err, t.write)
}

// Thread gives what Show prints.
func Thread(ctx context.Context, client *api.Client, id string) (string, error) {
	t, err := readThread(ctx, client, id)
	var text strings.Builder
	t.write(&text)
	return Printable(text.String()), err
}

func readThread(ctx context.Context, client *api.Client, id string) (t thread, err error) {
	if t.Item, err = client.Get(ctx, id); err != nil {
		return t, err
	}
	for query := (api.EventQuery{}); ; {
		page, err := client.Events(ctx, id, query)
		t.Events = append(t.Events, page.Events...)
		if query.Cursor = page.Next; err != nil || page.Next == "" {
			return t, err
		}
	}
}

func (t thread) write(w io.Writer) {
	paint(w, bold, api.OneLine(t.Item.Title))
	fmt.Fprintf(w, "\n%s · %s\n", t.Item.ID, facts(t.Item.Row))
	if t.Item.Pull != nil {
		fmt.Fprintln(w, "Pull request", api.OneLine(t.Item.Pull.URL))
	}
	if t.Item.Parent != "" {
		fmt.Fprintln(w, "Part of", t.Item.Parent)
	}
	for _, event := range t.Events {
		writeEvent(w, event)
	}
	if offer := t.Item.Offer; offer != nil {
		fmt.Fprintf(w, "\nOptions (offer %s)\n", offer.ID)
		writeOptions(w, offer)
		fmt.Fprintf(w, "Pick one with: intray answer %s N\n", t.Item.ID)
	}
}

func writeEvent(w io.Writer, event api.Event) {
	change := event.Change
	fmt.Fprintln(w)
	paint(w, faint, fmt.Sprintf("#%d  %s", event.Seq, clock(&event.At)))
	fmt.Fprintf(w, "  %s %s", api.OneLine(event.Actor.Name), event.Type)
	if change.Lane != nil {
		fmt.Fprintf(w, " → %s", *change.Lane)
	}
	fmt.Fprintln(w)

	section := func(label string, text *string) {
		if text != nil && *text != "" {
			fmt.Fprintf(w, "  %s:\n", label)
			writeQuoted(w, *text)
		}
	}
	writeQuoted(w, event.Text)
	if event.Type != api.EventCreated {
		section("Title", change.Title)
	}
	section("Body", change.Body)
	section("Note", change.Note)
	section("Result", change.Result)
	if event.Answer != nil {
		section("Answer", &event.Answer.Text)
	}
}
