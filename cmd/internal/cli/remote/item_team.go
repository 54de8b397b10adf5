package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

type comment struct {
	OneItem
	Text []string `arg:"" optional:"" help:"Markdown, in which @name mentions a member. Defaults to what is piped in."`
}

func (c *comment) Run(ctx context.Context, client *api.Client) error {
	text, err := words(c.Text)
	if err != nil {
		return err
	}
	return c.quiet(client.Comment(ctx, c.ID, api.NewComment{Text: text}))
}

type assign struct {
	OneItem
	Member string `arg:"" help:"A member's email, name or id; me; or team, for nobody."`
}

func (c *assign) Run(ctx context.Context, client *api.Client) (err error) {
	var owner string
	if c.Member != "team" {
		if owner, err = findMember(ctx, client, c.Member); err != nil {
			return err
		}
	}
	return c.changed(patchWhole(ctx, client, c.ID, api.Patch{Owner: &owner}))
}

type snooze struct {
	OneItem
	Until []string `arg:"" help:"A time, such as 2h, tomorrow 9 or mon."`
}

func (c *snooze) Run(ctx context.Context, client *api.Client) error {
	until, err := parseTime(ctx, client, strings.Join(c.Until, " "))
	if err != nil {
		return err
	}
	marks, err := client.Mark(ctx, c.ID, api.MarksPatch{SnoozedUntil: &until})
	return c.report(marks, err, func(w io.Writer) { fmt.Fprintf(w, "Snoozed until %s.\n", until.Local().Format(timeLayout)) })
}

type dismiss struct{ OneItem }

func (c *dismiss) Run(ctx context.Context, client *api.Client) error {
	return c.quiet(client.Mark(ctx, c.ID, api.MarksPatch{Mentioned: new(false), SnoozedUntil: new(time.Unix(0, 0))}))
}

// parseTime has the server read a time as the page does, in this machine's zone.
func parseTime(ctx context.Context, client *api.Client, text string) (time.Time, error) {
	parsed, err := client.ParseTime(ctx, api.TimeQuery{Text: text, Zone: localZone()})
	return parsed.At, err
}

// localZone gives the name of this machine's zone, which Go only calls Local.
func localZone() string {
	const link = "/etc/localtime"
	zone := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if zone == "" || zone == link {
		zone, _ = os.Readlink(link)
	}
	if _, name, isPath := strings.Cut(zone, "zoneinfo/"); isPath {
		return name
	}
	return cmp.Or(zone, "UTC")
}

// redact removes text from a workspace. The text is no argument, since any user of the machine can read a command line.
type redact struct {
	Seq int64 `help:"Remove all of one message instead: its number in intray show." placeholder:"N"`
	common
}

func (c *redact) Run(ctx context.Context, client *api.Client) (err error) {
	redaction := api.Redaction{Seq: c.Seq}
	if c.Seq == 0 {
		if redaction.Text, err = flagOrPiped(nil); redaction.Text == "" {
			return cmp.Or(err, errors.New("pipe in the text to remove, or give --seq"))
		}
	}
	n, err := client.Redact(ctx, redaction)
	return c.report(n, err, func(w io.Writer) {
		fmt.Fprintf(w, "Changed: items %d, notes %d, diffs %d. Files deleted: %d.\n", n.Items, n.Notes, n.Diffs, n.Files)
	})
}
