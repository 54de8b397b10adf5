package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/riverqueue/river"
	"github.com/slack-go/slack"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/outbound"
)

func (s *Service) slack(app api.SlackApp) *slack.Client {
	return slack.New(app.BotToken, slack.OptionHTTPClient(s.http), slack.OptionAPIURL(strings.TrimRight(s.SlackAPI, "/")+"/"))
}

// slackRefusal says what to do about an error of Slack's Web API.
func slackRefusal(err error) error {
	if limited, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return refusal{error: err, retryAfter: min(limited.RetryAfter, outbound.MaxWait)}
	}
	if answer, ok := errors.AsType[slack.SlackErrorResponse](err); ok {
		passing := []string{"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
		return refusal{error: fmt.Errorf("Slack answered %s", answer.Err), final: !slices.Contains(passing, answer.Err)} //nolint:staticcheck // a name
	}
	return err
}

// sendSlack sends a direct message, and keeps it up to date from then on.
func (s *Service) sendSlack(ctx context.Context, c channel, m message) error {
	app, err := s.slackApp(ctx, c.WorkspaceID)
	if err != nil {
		return err
	}
	drawn, err := s.draw(ctx, c, m)
	if err != nil {
		return err
	}
	chat, ts, err := s.slack(app).PostMessageContext(ctx, c.Address, drawn.options()...)
	if err != nil || m.rows == nil {
		return slackRefusal(err)
	}
	posted := notifydb.SlackMessageStoreParams{WorkspaceID: c.WorkspaceID, Chat: chat, Ts: ts, ChannelID: c.ID, More: m.more, Drawn: drawn.hash()}
	for _, it := range m.rows {
		posted.Items = append(posted.Items, it.ID)
	}
	// Under the lock, any answer either came before, and this redraw shows it, or will find the message.
	_, err = ledger.Do(context.WithoutCancel(ctx), s.Ledger, ledger.Server(c.WorkspaceID), ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			return notifydb.New(b.DB).SlackMessageStore(ctx, posted)
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			s.queueRedraw(b, chat, ts)
			return struct{}{}, nil
		},
	})
	return err
}

// watchSlack has the messages redrawn that show a row which a batch has answered, moved or reworded.
func (s *Service) watchSlack(ctx context.Context, b *ledger.Batch) error {
	var changed []string
	for old, it := range b.Changes {
		if old == nil {
			continue
		}
		moved := old.Lane != it.Lane || old.Title != it.Title || old.Summary != it.Summary
		if old.Offer != it.Offer || moved && old.Lane == api.LaneInbox {
			changed = append(changed, it.ID)
		}
	}
	for _, event := range b.Events {
		if event.Type == api.EventRedacted {
			changed = append(changed, event.Item.ID)
		}
	}
	if changed == nil {
		return nil
	}
	messages, err := notifydb.New(b.DB).SlackMessageShowing(ctx, b.WorkspaceID, changed)
	if err != nil {
		return fmt.Errorf("find Slack messages: %w", err)
	}
	for _, each := range messages {
		s.queueRedraw(b, each.Chat, each.Ts)
	}
	return nil
}

type redrawJob struct {
	jobs.Tenant
	Chat string `json:"chat"`
	TS   string `json:"ts"`
}

func (redrawJob) Kind() string { return "notify.redraw" }

func (s *Service) queueRedraw(b *ledger.Batch, chat, ts string) {
	s.Jobs.Queue(b, redrawJob{jobs.Tenant{WorkspaceID: b.WorkspaceID}, chat, ts}, &river.InsertOpts{Queue: jobs.Outbound, MaxAttempts: maxAttempts})
}

// redraw makes a message show its rows as they are. After an update it looks again, in case a later redraw overtook it.
func (s *Service) redraw(ctx context.Context, job *river.Job[redrawJob]) error {
	q, at := notifydb.New(s.Pool), job.Args
	posted, err := q.SlackMessageGet(ctx, at.WorkspaceID, at.Chat, at.TS)
	if db.Missing(err) {
		return nil
	}
	c, reading := s.channel(ctx, at.WorkspaceID, posted.ChannelID)
	app, opening := s.slackApp(ctx, at.WorkspaceID)
	if err = cmp.Or(err, reading, opening); api.Final(err) {
		return nil // the link or the app has been removed
	}
	for err == nil {
		m := s.blank(c)
		m.more = posted.More
		for _, id := range posted.Items {
			it, _, err := ledger.State(ctx, s.Pool, at.WorkspaceID, id)
			if err != nil {
				return err
			}
			m.rows = append(m.rows, it)
		}
		drawn, drawing := s.draw(ctx, c, m)
		if drawing != nil || bytes.Equal(drawn.hash(), posted.Drawn) {
			return drawing
		}
		posted.Drawn = drawn.hash()
		if _, _, _, err = s.slack(app).UpdateMessageContext(ctx, at.Chat, at.TS, drawn.options()...); err == nil {
			err = q.SlackMessageDrawn(ctx, posted.Drawn, at.WorkspaceID, at.Chat, at.TS)
		}
	}
	switch why := refusalIn(slackRefusal(err)); {
	case why.final:
		return river.JobCancel(err)
	case why.retryAfter > 0:
		return river.JobSnooze(why.retryAfter)
	}
	return err
}
