package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
)

const (
	maxAttempts   = 10  // which the back-off spreads over a day
	maxDetail     = 300 // bytes
	recordTimeout = 10 * time.Second
	// After a call this slow its channel rests for as long again, which lets the calls of others by.
	slowCall = 3 * time.Second
)

type deliverJob struct {
	jobs.Tenant
	Delivery string `json:"delivery"`
}

func (deliverJob) Kind() string { return "notify.deliver" }

// deliver takes a delivery one step on. It counts attempts and times retries
// itself, and returns errors only for our own faults, which River retries.
func (s *Service) deliver(ctx context.Context, job *river.Job[deliverJob]) error {
	d, err := notifydb.New(s.Pool).DeliveryGet(ctx, job.Args.WorkspaceID, job.Args.Delivery)
	if db.Missing(err) {
		return nil
	}
	if state := api.NotificationState(d.State); err != nil || state != api.NotificationWaiting && state != api.NotificationSending {
		return err
	}
	c, err := s.channel(ctx, d.WorkspaceID, d.ChannelID)
	if c.Archived || api.StatusOf(err) == http.StatusNotFound {
		return s.mark(ctx, &d, api.NotificationSkipped, "The channel was removed, or the workspace archived.")
	}
	if err != nil {
		return err
	}
	if wait, err := s.hold(ctx, c, d); err != nil || wait > 0 {
		return cmp.Or(err, river.JobSnooze(max(wait, 0)))
	}
	// From here on, new rows start another delivery.
	if err := s.mark(ctx, &d, api.NotificationSending, d.Detail); err != nil {
		return err
	}
	m, err := s.compose(ctx, c, d)
	if err != nil {
		return err
	}
	if m.rows == nil {
		return s.mark(ctx, &d, api.NotificationSkipped, "Its rows were dealt with first.")
	}
	if err := s.attempt(ctx, c, &d, m); err != nil || d.State != string(api.NotificationSending) {
		return err
	}
	return river.JobSnooze(backOff(d.Attempts))
}

// backOff gives the wait after an attempt: a second, and then four times as long each time.
func backOff(attempt int) time.Duration { return time.Second << (2 * (attempt - 1)) }

// attempt sends a message once, and records how that went.
func (s *Service) attempt(ctx context.Context, c channel, d *notifydb.Delivery, m message) error {
	send := map[api.ChannelKind]func(context.Context, channel, message) error{
		api.ChannelSlack: s.sendSlack, api.ChannelEmail: s.sendMail, api.ChannelPush: s.sendPush, api.ChannelWebhook: s.sendWebhook,
	}[c.kind()]
	began := time.Now()
	failure := send(ctx, c, m)
	took := time.Since(began)
	d.Attempts++

	// What has been sent is recorded even if the server is stopping, so that it is not sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	q, why := notifydb.New(s.Pool), refusalIn(failure)
	var err error
	if why.retryAfter > 0 || took > slowCall {
		err = q.ChannelRest(ctx, max(why.retryAfter, took).Seconds(), c.WorkspaceID, c.ID)
	}
	if failure == nil {
		return errors.Join(err, s.mark(ctx, d, api.NotificationSent, ""))
	}
	state, detail := api.NotificationSending, failure.Error()
	if why.gone {
		detail += ", so the channel was removed"
		err = q.ChannelDelete(ctx, c.WorkspaceID, c.ID)
	}
	if why.gone || why.final || d.Test || d.Attempts >= maxAttempts {
		state = api.NotificationFailed
	}
	return errors.Join(err, s.mark(ctx, d, state, detail))
}

func (s *Service) mark(ctx context.Context, d *notifydb.Delivery, state api.NotificationState, detail string) error {
	d.State, d.Detail = string(state), api.Clip(detail, maxDetail)
	err := notifydb.New(s.Pool).DeliveryMark(ctx, notifydb.DeliveryMarkParams{
		WorkspaceID: d.WorkspaceID, ID: d.ID, State: d.State, Attempts: d.Attempts, Detail: d.Detail,
	})
	if err != nil {
		return fmt.Errorf("record a delivery: %w", err)
	}
	return nil
}
