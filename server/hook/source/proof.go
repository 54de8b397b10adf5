package source

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"
)

// linearTolerance is how far from now Linear advises that a delivery's timestamp may be.
const linearTolerance = time.Minute

// proof is one way of showing that a request comes from somebody who has the
// secret. Each works on the bytes as they arrived, and compares in constant time.
type proof func(header http.Header, body []byte, secret string) bool

// Verify reports whether a request is signed as this source signs.
func (s Source) Verify(header http.Header, body []byte, secret string) bool {
	return slices.ContainsFunc(s.proofs, func(holds proof) bool { return holds(header, body, secret) })
}

// hexMAC is the body's HMAC-SHA256, in hexadecimal after a prefix.
func hexMAC(name, prefix string) proof {
	return func(header http.Header, body []byte, secret string) bool {
		digits, prefixed := strings.CutPrefix(header.Get(name), prefix)
		given, err := hex.DecodeString(digits)
		if !prefixed || err != nil || len(given) != sha256.Size {
			return false
		}
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		return hmac.Equal(given, mac.Sum(nil))
	}
}

var hubSignature = hexMAC("X-Hub-Signature-256", "sha256=")

func linearSignature(header http.Header, body []byte, secret string) bool {
	if !hexMAC("Linear-Signature", "")(header, body, secret) {
		return false
	}
	sent := gjson.GetBytes(body, "webhookTimestamp")
	return !sent.Exists() || time.Since(time.UnixMilli(sent.Int())).Abs() <= linearTolerance
}

func standardSignature(header http.Header, body []byte, secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil { // a given secret need not be base64
		verifier, err = standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	return err == nil && verifier.Verify(body, header) == nil
}

func gitlabToken(header http.Header, _ []byte, secret string) bool {
	return same(header.Get("X-Gitlab-Token"), secret)
}

func bearerToken(header http.Header, _ []byte, secret string) bool {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(token), secret)
}

func basicPassword(header http.Header, _ []byte, secret string) bool {
	_, password, _ := (&http.Request{Header: header}).BasicAuth()
	return same(password, secret)
}

// same compares digests, so that not even the secret's length shows in the time taken.
func same(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return hmac.Equal(a[:], b[:])
}
