package notify

import (
	"bytes"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

const (
	pushTTL     = 24 * 60 * 60 // seconds that a push service keeps a message for a browser that is away
	pushAuthLen = 16
	// Every push is padded to this size. The standard allows 4,096 bytes, but Mozilla relays under 3,070 to Firefox on Android.
	pushSize = 2800
	// JSON may spend two bytes on each of these.
	maxPushTitle, maxPushBody = 200, 350
)

var pushKeyPlace = vault.Place{Kind: "vapid"}

// PushKey gives the key that a browser subscribes with. The first call makes it.
func (s *Service) PushKey(ctx context.Context, who auth.Principal) (api.PushKey, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return api.PushKey{}, err
	}
	key, err := s.pushKey(ctx)
	return api.PushKey{Key: key.Public}, err
}

func (s *Service) pushKey(ctx context.Context) (key notifydb.PushKeyGetRow, err error) {
	q := notifydb.New(s.Pool)
	if key, err = q.PushKeyGet(ctx); !db.Missing(err) {
		return key, err
	}
	private, public, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		return key, fmt.Errorf("make a push key: %w", err)
	}
	sealed, err := s.Vault.Seal(ctx, s.Pool, pushKeyPlace, private)
	if err != nil {
		return key, err
	}
	first, err := q.PushKeyAdd(ctx, public, sealed)
	return notifydb.PushKeyGetRow(first), err
}

func checkPushKeys(keys api.PushKeys) error {
	point, pointErr := base64.RawURLEncoding.Strict().DecodeString(keys.P256dh)
	secret, secretErr := base64.RawURLEncoding.Strict().DecodeString(keys.Auth)
	if _, err := ecdh.P256().NewPublicKey(point); errors.Join(err, pointErr, secretErr) != nil || len(secret) != pushAuthLen {
		return api.Invalid("These are not a push subscription's keys. Give p256dh and auth as the browser's toJSON does.")
	}
	return nil
}

// sendPush sends what the service worker shows, encrypted for one browser.
func (s *Service) sendPush(ctx context.Context, c channel, m message) error {
	hidden, opening := s.secretsOf(c)
	key, reading := s.pushKey(ctx)
	if err := errors.Join(opening, reading); err != nil {
		return err
	}
	private, err := s.Vault.Open(pushKeyPlace, key.Sealed)
	if err != nil {
		return err
	}
	var lines []string
	for _, it := range m.rows {
		lines = append(lines, auth.Tidy(it.Title))
	}
	if len(m.rows) == 1 {
		lines[0] = auth.Tidy(m.rows[0].Summary)
	}
	var payload bytes.Buffer
	encoder := json.NewEncoder(&payload)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(map[string]string{
		"title": api.Clip(m.headline(), maxPushTitle), "body": api.Clip(strings.Join(lines, "\n"), maxPushBody), "url": m.url(), "tag": m.id,
	})
	if err != nil {
		return err
	}
	contact := s.PublicURL // VAPID asks for an https URL or an email
	if !strings.HasPrefix(contact, "https:") {
		contact = c.Email
	}
	response, err := webpush.SendNotificationWithContext(ctx, payload.Bytes(),
		&webpush.Subscription{Endpoint: hidden.URL, Keys: webpush.Keys{P256dh: hidden.Keys.P256dh, Auth: hidden.Keys.Auth}},
		&webpush.Options{HTTPClient: s.http, Subscriber: contact, TTL: pushTTL, RecordSize: pushSize, VAPIDPublicKey: key.Public, VAPIDPrivateKey: private})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	why, refused := judge(response)
	if !refused {
		return nil
	}
	why.gone = why.gone || response.StatusCode == http.StatusNotFound
	why.final = api.Final(&api.Problem{Status: response.StatusCode})
	return why
}
