package remote

import (
	"context"
	"fmt"
	"io"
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
