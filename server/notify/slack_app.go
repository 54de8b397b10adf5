package notify

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

const codeLife = 15 * time.Minute

var (
	botToken      = regexp.MustCompile(`^xoxb-[\w.-]{1,500}$`)
	signingSecret = regexp.MustCompile(`^[!-~]{16,200}$`)
	slackUser     = regexp.MustCompile(`^[UW][A-Z0-9]{2,30}$`)
)

func slackPlace(workspaceID string) vault.Place {
	return vault.Place{WorkspaceID: workspaceID, Kind: "slack"}
}

// SetSlackApp gives the workspace a Slack app, or new credentials for it.
func (s *Service) SetSlackApp(ctx context.Context, who auth.Principal, in api.SlackApp) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	if !botToken.MatchString(in.BotToken) || !signingSecret.MatchString(in.SigningSecret) {
		return api.Invalid("Give the app's Bot User OAuth Token, which starts with xoxb-, and its Signing Secret.")
	}
	sealed, err := s.seal(ctx, s.Pool, slackPlace(who.WorkspaceID), in)
	if err != nil {
		return err
	}
	return s.commit(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(notifydb.New(b.DB).SlackAppStore(ctx, b.WorkspaceID, sealed, who.PersonID), audit.Record(ctx, b.DB, who, "slack.update", ""))
	})
}

// RemoveSlackApp removes the app and every member's link.
func (s *Service) RemoveSlackApp(ctx context.Context, who auth.Principal) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	return s.commit(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(notifydb.New(b.DB).SlackAppDelete(ctx, b.WorkspaceID), audit.Record(ctx, b.DB, who, "slack.remove", ""))
	})
}

func (s *Service) slackApp(ctx context.Context, workspaceID string) (api.SlackApp, error) {
	sealed, err := notifydb.New(s.Pool).SlackAppGet(ctx, workspaceID)
	if db.Missing(err) {
		return api.SlackApp{}, api.Conflict("This workspace has no Slack app. An admin can add one.")
	}
	if err != nil {
		return api.SlackApp{}, fmt.Errorf("read the Slack app: %w", err)
	}
	return unseal[api.SlackApp](s.Vault, slackPlace(workspaceID), sealed)
}

// A link takes proof of both sides: its code goes to the Slack user, and only the member who asked for it can enter it.
func newLinkCode() string { return rand.Text()[:10] }

func (s *Service) mayLink(ctx context.Context, who auth.Principal, user string) error {
	if !slackUser.MatchString(user) {
		return api.Invalid("%.40q is not a Slack member ID. In Slack, open your profile and choose Copy member ID from its menu.", user)
	}
	_, err := s.slackApp(ctx, who.WorkspaceID)
	return err
}

// sendCode sends a new link its code, or else takes the link back.
func (s *Service) sendCode(ctx context.Context, who auth.Principal, id, code string) error {
	c, err := s.channel(ctx, who.WorkspaceID, id)
	if err != nil || c.Confirmed {
		return err
	}
	sent, err := s.say(ctx, c, fmt.Sprintf("To link this Slack account to %s in Intray, enter %s there. If you didn't ask for this, give the code to nobody.", c.Email, code))
	if err == nil && sent.State != api.NotificationSent {
		err = api.Conflict("The code could not be sent: %s. Check the member ID, and the app's token.", sent.Detail)
	}
	if err != nil {
		return errors.Join(err, notifydb.New(s.Pool).ChannelDelete(ctx, c.WorkspaceID, id))
	}
	return nil
}

// Confirm completes a Slack link with the code that was sent there.
func (s *Service) Confirm(ctx context.Context, who auth.Principal, id, code string) error {
	c, err := s.own(ctx, who, id)
	if err != nil || c.Confirmed {
		return err
	}
	hidden, err := s.secretsOf(c)
	if err != nil {
		return err
	}
	code = strings.ToUpper(strings.TrimSpace(code))
	if subtle.ConstantTimeCompare([]byte(code), []byte(hidden.Secret)) != 1 || c.Now.Sub(c.CreatedAt) > codeLife {
		return api.Invalid("That code is wrong, or over %.0f minutes old. Check it, or remove the link and start again.", codeLife.Minutes())
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		return errors.Join(notifydb.New(tx).ChannelConfirm(ctx, c.WorkspaceID, id), audit.Record(ctx, tx, who, "slack.link", c.Address))
	})
	if db.Duplicate(err) {
		return api.Conflict("Another member has linked that Slack account. They must remove their link first.")
	}
	return err
}
