package notify_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"math/big"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
)

var base64url = base64.RawURLEncoding

// subscriber is a browser's side of a subscription.
type subscriber struct {
	key  *ecdh.PrivateKey
	auth []byte
}

// decrypt reads a message as RFC 8291 says.
func (b subscriber) decrypt(t *testing.T, c call) (shown map[string]string) {
	require.Equal(t, "aes128gcm", c.Header.Get("Content-Encoding"))
	require.LessOrEqual(t, len(c.body), 3000, "Mozilla refuses much more for Firefox on Android")
	salt, sender, sealed := c.body[:16], c.body[21:86], c.body[86:]
	shared := must(b.key.ECDH(must(ecdh.P256().NewPublicKey(sender))))
	material := must(hkdf.Key(sha256.New, shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(sender), 32))
	key := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))
	nonce := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12))
	padded := must(must(cipher.NewGCM(must(aes.NewCipher(key)))).Open(nil, nonce, sealed, nil))
	require.NoError(t, json.Unmarshal(padded[:bytes.LastIndexByte(padded, 2)], &shown))
	return shown
}

// vapid checks a request's token as RFC 8292 says, and gives its claims.
func vapid(t *testing.T, c call, key string) (claims struct{ Aud, Sub string }) {
	token, ok := strings.CutSuffix(strings.TrimPrefix(c.Header.Get("Authorization"), "vapid t="), ", k="+key)
	require.True(t, ok)
	parts := strings.Split(token, ".")
	digest, signature := sha256.Sum256([]byte(parts[0]+"."+parts[1])), must(base64url.DecodeString(parts[2]))
	public := must(ecdsa.ParseUncompressedPublicKey(elliptic.P256(), must(base64url.DecodeString(key))))
	require.True(t, ecdsa.Verify(public, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])))
	require.NoError(t, json.Unmarshal(must(base64url.DecodeString(parts[1])), &claims))
	return claims
}

func TestPushIsEncryptedSignedRetriedAndDroppedWhenDead(t *testing.T) {
	t.Parallel()
	s, service, ctx := start(t, notify.Config{}), receive(t, created), t.Context()
	browser := subscriber{must(ecdh.P256().GenerateKey(rand.Reader)), []byte(rand.Text()[:16])}
	key := must(s.member.PushKey(ctx)).Key
	assert.Equal(t, key, must(s.replica().Owner.PushKey(ctx)).Key)

	in := api.NewChannel{Kind: api.ChannelPush, URL: service.url + "/subscription"}
	_, err := s.member.AddChannel(ctx, in)
	assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err))
	in.Keys = api.PushKeys{P256dh: base64url.EncodeToString(browser.key.PublicKey().Bytes()), Auth: base64url.EncodeToString(browser.auth)}
	must(s.member.AddChannel(ctx, in))
	must(s.member.AddChannel(ctx, in))
	assert.Len(t, must(s.member.Notifications(ctx)).Channels, 1)

	service.statuses <- http.StatusTooManyRequests
	ask := s.ask("Ship <b>it</b>?")
	first, second := next(t, service.calls), next(t, service.calls)
	assert.GreaterOrEqual(t, second.at.Sub(first.at), retryAfter)
	assert.NotEmpty(t, second.Header.Get("TTL"))
	claims := vapid(t, second, key)
	assert.Equal(t, []string{service.url, "mailto:member@example.com"}, []string{claims.Aud, claims.Sub})
	shown := browser.decrypt(t, second)
	assert.Equal(t, "Ship <b>it</b>?", shown["title"])
	assert.True(t, strings.HasSuffix(shown["url"], "/w/acme/items/"+ask.ID))
	assert.NotContains(t, s.stored(), in.Keys.Auth)

	s.attend(s.Server, s.member, true)
	for _, letter := range "abcde" {
		s.ask(string(letter) + strings.Repeat("<", api.MaxTitle-1))
	}
	s.attend(s.Server, s.member, false)
	assert.Equal(t, "5 rows are waiting for you", browser.decrypt(t, next(t, service.calls))["title"])
	s.settled(s.member)

	service.statuses <- http.StatusNotFound
	s.ask("Anybody there?")
	assert.Equal(t, api.NotificationFailed, s.settled(s.member).State)
	assert.Empty(t, must(s.member.Notifications(ctx)).Channels)
}
