package notify

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/intray/intray/server/api"
)

func newWebhookSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// sendWebhook posts a message as Standard Webhooks says.
func (s *Service) sendWebhook(ctx context.Context, c channel, m message) error {
	hidden, err := s.secretsOf(c)
	if err != nil {
		return err
	}
	event := api.WebhookEvent{Type: "test", Timestamp: m.at, Data: api.WebhookData{Workspace: c.Slug, URL: m.url()}}
	if m.rows != nil {
		event.Type, event.Data.Item = "inbox."+m.reason, new(m.rows[0].View())
	}
	body, encoding := json.Marshal(event)
	signer, keying := standardwebhooks.NewWebhook(hidden.Secret)
	request, building := http.NewRequestWithContext(ctx, http.MethodPost, hidden.URL, bytes.NewReader(body))
	if err := errors.Join(encoding, keying, building); err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(m.id, now, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Intray")
	request.Header.Set(standardwebhooks.HeaderWebhookID, m.id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := s.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if why, refused := judge(response); refused {
		return why
	}
	return nil
}
