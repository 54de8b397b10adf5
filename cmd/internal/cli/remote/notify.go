package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

type notify struct {
	Add     channelAdd     `cmd:"" help:"Add a channel, and print its id."`
	Ls      channelList    `cmd:"" help:"List my channels, and for an admin the webhooks."`
	Confirm channelConfirm `cmd:"" help:"Complete a Slack link with the code that was sent there."`
	Test    channelTest    `cmd:"" help:"Send a test."`
	Rm      channelRemove  `cmd:"" help:"Remove a channel."`
	Log     notifyLog      `cmd:"" help:"List the latest notifications."`
	Quiet   quietHours     `cmd:"" help:"Print or set my quiet hours."`
	Digests digests        `cmd:"" help:"Print or set when digests are made."`
	Slack   slackApp       `cmd:"" help:"Give the workspace a Slack app: pipe in its bot token, then its signing secret."`
}

type channelAdd struct {
	Kind    api.ChannelKind `arg:"" enum:"email,slack,webhook" help:"email, slack or webhook."`
	Address string          `arg:"" optional:"" help:"A Slack member ID, or a webhook's URL."`
	common
}

func (c *channelAdd) Run(ctx context.Context, client *api.Client) error {
	if c.Kind == api.ChannelEmail && c.Address != "" {
		return exit(ExitUsage, "email goes to your own verified address: leave the address out")
	}
	made, err := client.AddChannel(ctx, api.NewChannel{
		Kind: c.Kind, URL: when(c.Kind == api.ChannelWebhook, c.Address), SlackUser: when(c.Kind == api.ChannelSlack, c.Address),
	})
	return c.report(made, err, func(w io.Writer) {
		fmt.Fprintln(w, made.ID+when(made.Secret != "", "\nSecret, shown only now: "+made.Secret))
		if !made.Confirmed {
			remark("Slack has a code for you: intray notify confirm %s CODE", made.ID)
		}
	})
}

type channelList struct{ common }

func (c *channelList) Run(ctx context.Context, client *api.Client) error {
	mine, err := client.Notifications(ctx)
	return c.report(mine, err, func(w io.Writer) {
		table(w, mine.Channels, "channels", "ID KIND ADDRESS", func(channel api.Channel) []string {
			return []string{channel.ID, string(channel.Kind), channel.Address + when(!channel.Confirmed, " (not confirmed)")}
		})
	})
}

type channelConfirm struct {
	byID
	Code string `arg:"" help:"The code."`
}

func (c *channelConfirm) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.ConfirmChannel(ctx, c.ID, c.Code))
}

type channelTest struct{ byID }

func (c *channelTest) Run(ctx context.Context, client *api.Client) error {
	sent, err := client.TestChannel(ctx, c.ID)
	if err == nil && sent.State != api.NotificationSent {
		err = fmt.Errorf("the test was not sent: %s", sent.Detail)
	}
	return c.quiet(sent, err)
}

type channelRemove struct{ byID }

func (c *channelRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveChannel(ctx, c.ID))
}

type notifyLog struct{ common }

func (c *notifyLog) Run(ctx context.Context, client *api.Client) error {
	log, err := client.NotificationLog(ctx)
	return c.report(log, err, func(w io.Writer) {
		table(w, log.Deliveries, "notifications", "AT KIND ADDRESS STATE DETAIL", func(n api.Notification) []string {
			return []string{clock(&n.At), string(n.Kind), n.Address, string(n.State), n.Detail}
		})
	})
}

// timesOfDay is the arguments of a setting that is some times in a zone.
type timesOfDay struct {
	Times []string `arg:"" optional:"" help:"Times of day, such as 22:00 07:30; or off."`
	Zone  string   `help:"Their time zone. Defaults to this machine's." placeholder:"ZONE"`
	common
}

func (t timesOfDay) off() bool    { return len(t.Times) == 1 && t.Times[0] == "off" }
func (t timesOfDay) zone() string { return cmp.Or(t.Zone, localZone()) }

type quietHours struct{ timesOfDay }

func (c *quietHours) Run(ctx context.Context, client *api.Client) error {
	switch {
	case c.off():
		return c.done(client.SetQuietHours(ctx, api.QuietHours{}))
	case len(c.Times) == 2:
		return c.done(client.SetQuietHours(ctx, api.QuietHours{From: c.Times[0], Until: c.Times[1], Zone: c.zone()}))
	case c.Times != nil:
		return exit(ExitUsage, "give the start and the end, such as 22:00 07:30, or off")
	}
	mine, err := client.Notifications(ctx)
	return c.report(mine.Quiet, err, func(w io.Writer) {
		fmt.Fprintln(w, cmp.Or(when(mine.Quiet.From == "", "off"), mine.Quiet.From+" "+mine.Quiet.Until+" "+mine.Quiet.Zone))
	})
}

type digests struct{ timesOfDay }

func (c *digests) Run(ctx context.Context, client *api.Client) error {
	switch {
	case c.off():
		return c.quiet(client.SetDigests(ctx, api.Digests{Times: []string{}}))
	case c.Times != nil:
		return c.quiet(client.SetDigests(ctx, api.Digests{Times: c.Times, Zone: c.zone()}))
	}
	d, err := client.Digests(ctx)
	return c.report(d, err, func(w io.Writer) {
		fmt.Fprintln(w, cmp.Or(when(len(d.Times) == 0, "off"), strings.Join(d.Times, " ")+" "+d.Zone))
	})
}

type slackApp struct {
	Remove bool `help:"Remove the app, and every member's link."`
	common
}

func (c *slackApp) Run(ctx context.Context, client *api.Client) error {
	if c.Remove {
		return c.done(client.RemoveSlackApp(ctx))
	}
	text, err := flagOrPiped(nil)
	secrets := strings.Fields(text)
	if len(secrets) != 2 {
		return cmp.Or(err, errors.New("pipe in two lines: the bot token, then the signing secret"))
	}
	return c.done(client.SetSlackApp(ctx, api.SlackApp{BotToken: secrets[0], SigningSecret: secrets[1]}))
}
