package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/slack-go/slack"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

const (
	// SlackPath is followed by a workspace's id in the URL to which its Slack app sends presses.
	SlackPath = "/slack/"

	maxPress     = 1 << 20 // bytes
	pressTimeout = 10 * time.Second
	// Slack shows an error unless a press is acknowledged within three seconds.
	excuseTimeout = 2 * time.Second
)

var errUnsigned = api.Refuse(http.StatusUnauthorized, "This request does not carry the signature of this workspace's Slack app.")

// press is what matters of a block_actions payload.
type press struct {
	Type      string
	User      struct{ ID string }
	Container struct {
		Chat string `json:"channel_id"`
		TS   string `json:"message_ts"`
	}
	Actions []struct{ Value string }
}

var pressBody = route.Body{
	Limit: maxPress, Timeout: pressTimeout,
	TooLarge: api.Refuse(http.StatusRequestEntityTooLarge, "The body is over the limit of %d MiB.", maxPress>>20),
}

// ServeSlack takes a button's press. A signed request gets 200 even if its answer is refused; the presser is told why.
func (s *Service) ServeSlack(c echo.Context) error {
	r, workspaceID := c.Request(), api.Clean(c.Param("id"))
	ctx := r.Context()
	app, err := s.slackApp(ctx, workspaceID)
	if api.Final(err) {
		return errUnsigned
	}
	if err != nil {
		return err
	}
	verifier, err := slack.NewSecretsVerifier(r.Header, app.SigningSecret)
	if err != nil {
		return errUnsigned
	}
	body, err := pressBody.Read(c, "slack "+workspaceID)
	if err != nil {
		return err
	}
	if _, err := verifier.Write(body); err != nil || verifier.Ensure() != nil {
		return errUnsigned
	}
	var p press
	form, _ := url.ParseQuery(string(body)) // what can't be read is no press
	if json.Unmarshal([]byte(form.Get("payload")), &p) == nil && p.Type == string(slack.InteractionTypeBlockActions) && len(p.Actions) == 1 {
		err = s.answer(ctx, workspaceID, p)
	}
	if api.StatusOf(err) != 0 {
		ctx, cancel := context.WithTimeout(ctx, excuseTimeout)
		defer cancel()
		// If this fails too, the message still shows that the row is unanswered.
		_, _ = s.slack(app).PostEphemeralContext(ctx, p.Container.Chat, p.User.ID, drawing{Text: err.Error()}.options()...)
	} else if err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}

// answer makes a press the pick of the member to whom its message was sent, if they are the one who pressed.
func (s *Service) answer(ctx context.Context, workspaceID string, p press) error {
	stale := api.Forbidden("This button is too old, or was not sent to a Slack account that you have linked. Answer in Intray.")
	posted, err := notifydb.New(s.Pool).SlackMessageGet(ctx, workspaceID, api.Clean(p.Container.Chat), api.Clean(p.Container.TS))
	if db.Missing(err) {
		return stale
	}
	if err != nil {
		return fmt.Errorf("find a Slack message: %w", err)
	}
	c, err := s.channel(ctx, workspaceID, posted.ChannelID)
	if err != nil && !api.Final(err) {
		return err
	}
	var (
		id   string
		pick api.NewAnswer
	)
	_, unread := fmt.Sscan(p.Actions[0].Value, &id, &pick.Offer, &pick.Option)
	if err != nil || unread != nil || c.Address != p.User.ID || !slices.Contains(posted.Items, id) {
		return stale
	}
	it, _, err := ledger.State(ctx, s.Pool, workspaceID, id)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.mayPress(ctx, c, it), c.mayPick(it, pick)); err != nil {
		return err
	}
	_, err = s.Inbox.Answer(ctx, c.principal(), id, pick)
	return err
}
