package notify_test

import (
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/mail"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
)

type letter struct {
	to            []string
	header        mail.Header
	subject, body string
}

// mailbox is an SMTP server on loopback. It refuses with the codes that are queued, and then accepts.
type mailbox struct {
	letters chan letter
	codes   chan int
}

type envelope struct {
	mailbox
	to []string
}

func (e *envelope) Reset()                             { e.to = nil }
func (*envelope) Logout() error                        { return nil }
func (*envelope) Mail(string, *smtp.MailOptions) error { return nil }

func (e *envelope) Rcpt(to string, _ *smtp.RcptOptions) error {
	select {
	case code := <-e.codes:
		return &smtp.SMTPError{Code: code, Message: "No"}
	default:
		e.to = append(e.to, to)
		return nil
	}
}

func (e *envelope) Data(data io.Reader) error {
	message := must(mail.ReadMessage(data))
	subject := must(new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject")))
	e.letters <- letter{e.to, message.Header, subject, string(must(io.ReadAll(quotedprintable.NewReader(message.Body))))}
	return nil
}

// startMail gives a scene in which the member gets email.
func startMail(t *testing.T, scheme string) (scene, mailbox, api.Channel) {
	box := mailbox{make(chan letter, 100), make(chan int, 10)}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &envelope{mailbox: box}, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	s := start(t, notify.Config{Mail: must(notify.NewMailer(scheme+"://"+listener.Addr().String(), "Intray <intray@example.com>"))})
	return s, box, must(s.member.AddChannel(t.Context(), api.NewChannel{Kind: api.ChannelEmail}))
}

func TestMailIsPlainRetriedAndOnlyForVerifiedAddresses(t *testing.T) {
	t.Parallel()
	s, box, channel := startMail(t, "smtp+plain")
	ctx := t.Context()
	box.codes <- 451
	ask := s.ask("Café <b>open</b>?\r\nBcc: outsider@example.com")
	got := next(t, box.letters)
	assert.Equal(t, []string{"member@example.com"}, got.to)
	assert.Equal(t, "[acme] Café <b>open</b>? Bcc: outsider@example.com", got.subject)
	assert.Empty(t, got.header.Get("Bcc"))
	assert.Contains(t, got.header.Get("Content-Type"), "text/plain")
	assert.Contains(t, got.body, s.URL+"/w/acme/items/"+ask.ID)
	assert.Equal(t, 2, s.settled(s.member).Attempts)

	box.codes <- 550
	s.ask("Refused for good?")
	entry := s.settled(s.member)
	assert.Equal(t, []any{api.NotificationFailed, 1, "the mail server answered 550"}, []any{entry.State, entry.Attempts, entry.Detail})

	_, err := s.Owner.TestChannel(ctx, channel.ID)
	assert.Equal(t, http.StatusNotFound, api.StatusOf(err), "not even an owner uses another's channel")
	must(s.Pool.Exec(ctx, "UPDATE people SET verified = false WHERE email = 'member@example.com'"))
	assert.Contains(t, must(s.member.TestChannel(ctx, channel.ID)).Detail, "only to verified addresses")
	_, err = s.member.AddChannel(ctx, api.NewChannel{Kind: api.ChannelEmail})
	assert.ErrorContains(t, err, "only to verified addresses")
	assert.Empty(t, box.letters)
}

func TestMailIsNotSentInTheClearUnlessTheOperatorSaysSo(t *testing.T) {
	t.Parallel()
	s, box, channel := startMail(t, "smtp")
	assert.Contains(t, must(s.member.TestChannel(t.Context(), channel.ID)).Detail, "STARTTLS")
	assert.Empty(t, box.letters)
}

func TestWhatStillWaitsWhenAPersonLeavesComesAsOne(t *testing.T) {
	t.Parallel()
	s, box, _ := startMail(t, "smtp+plain")
	ctx, other := t.Context(), s.replica()
	s.attend(other, s.member, true)

	answered, snoozed, taken := s.ask("Answered?"), s.ask("Snoozed?"), s.ask("Taken by another?")
	must(s.Owner.Answer(ctx, answered.ID, api.NewAnswer{Text: "Yes."}))
	must(s.member.Mark(ctx, snoozed.ID, api.MarksPatch{SnoozedUntil: new(time.Now().Add(time.Hour))}))
	must(s.Owner.Patch(ctx, taken.ID, api.Patch{Owner: new(s.id(s.Owner))}))
	undone := must(s.Owner.File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "Assigned by mistake?"}))
	must(s.Owner.Patch(ctx, undone.ID, api.Patch{Owner: new(s.id(s.member))}))
	must(s.Owner.Undo(ctx, undone.ID))
	must(s.member.File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "My own?"}))
	for i := range 7 {
		s.ask(fmt.Sprintf("Waiting %d?", i))
	}
	s.held(s.member)
	assert.Empty(t, box.letters)

	s.attend(other, s.member, false)
	got := next(t, box.letters)
	assert.Equal(t, "[acme] 7 rows are waiting for you", got.subject)
	assert.Equal(t, 5, strings.Count(got.body, "Waiting "))
	assert.Contains(t, got.body, "And 2 more")
	s.settled(s.member)
	assert.Len(t, s.log(s.member), 1)

	s.attend(other, s.member, true)
	must(s.Owner.Answer(ctx, s.ask("Answered at once?").ID, api.NewAnswer{Text: "Yes."}))
	s.attend(other, s.member, false)
	assert.Equal(t, api.NotificationSkipped, s.settled(s.member).State)
	assert.Empty(t, box.letters)
}

func TestAssignmentMentionAndEscalationAreNews(t *testing.T) {
	t.Parallel()
	s, box, _ := startMail(t, "smtp+plain")
	ctx := t.Context()
	must(s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelEmail}))
	file := func(title string) string {
		return must(s.Owner.File(ctx, api.NewItem{Kind: api.KindQuestion, Title: title})).ID
	}

	must(s.Owner.Patch(ctx, file("Yours?"), api.Patch{Owner: new(s.id(s.member))}))
	assert.Equal(t, "[acme] Yours?", next(t, box.letters).subject)
	parked := must(s.Owner.File(ctx, api.NewItem{Title: "Parked", Start: api.StartLater}))
	must(s.Owner.Comment(ctx, parked.ID, api.NewComment{Text: "@member and @owner, look."}))
	assert.Equal(t, "[acme] You were mentioned in: Parked", next(t, box.letters).subject)

	must(s.Pool.Exec(ctx, `UPDATE items SET owned_at = '2020-01-01', state = jsonb_set(state::jsonb, '{owned_at}', '"2020-01-01T00:00:00Z"') WHERE id = $1`, file("Left alone?")))
	require.NoError(t, s.Inbox.Sweep(ctx, true))
	assert.Equal(t, "[acme] Left alone?", next(t, box.letters).subject)
	assert.Empty(t, s.log(s.Owner), "they did it all, or had the row already")
}

func TestQuietHoursHoldAndThenRelease(t *testing.T) {
	t.Parallel()
	s, box, _ := startMail(t, "smtp+plain")
	ctx, now := t.Context(), time.Now().In(must(time.LoadLocation("Asia/Tokyo")))
	hours := func(from, until time.Duration) api.QuietHours {
		return api.QuietHours{From: now.Add(from).Format("15:04"), Until: now.Add(until).Format("15:04"), Zone: "Asia/Tokyo"}
	}
	for _, bad := range []api.QuietHours{{From: "22:00"}, {From: "25:00", Until: "07:00"}, {From: "22:00", Until: "07:00", Zone: "Mars"}, hours(0, 0)} {
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(s.member.SetQuietHours(ctx, bad)), bad)
	}

	require.NoError(t, s.member.SetQuietHours(ctx, hours(-time.Hour, time.Hour)))
	s.ask("At night?")
	s.ask("Later that night?")
	s.held(s.member)
	require.NoError(t, s.member.SetQuietHours(ctx, hours(time.Hour, -time.Hour)))
	assert.Equal(t, "[acme] 2 rows are waiting for you", next(t, box.letters).subject)
}
