package route

import (
	"bytes"
	"crypto/sha256"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

const keyHeader = "Idempotency-Key"

var keyedMethods = []string{http.MethodPost, http.MethodPatch}

// idempotent refuses a body that is too large, and hands a write's
// Idempotency-Key to the ledger with a digest of what was asked.
func idempotent(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if !slices.Contains(keyedMethods, r.Method) {
			return next(c)
		}
		if r.ContentLength > api.MaxRequest {
			return errTooLarge
		}
		key := r.Header.Get(keyHeader)
		if key == "" {
			return next(c)
		}
		connection := http.NewResponseController(c.Response())
		_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout)) // every real connection has deadlines
		body, err := io.ReadAll(io.LimitReader(r.Body, api.MaxRequest+1))
		if err != nil {
			return api.Refuse(http.StatusBadRequest, "The request's body did not arrive whole. Send it again.")
		}
		if len(body) > api.MaxRequest {
			return errTooLarge
		}
		_ = connection.SetReadDeadline(time.Time{})

		digest := sha256.New()
		digest.Write([]byte(r.Method + " " + r.URL.Path + "\n"))
		digest.Write(body)
		r = r.WithContext(ledger.WithKey(r.Context(), key, digest.Sum(nil)))
		r.Body = io.NopCloser(bytes.NewReader(body))
		c.SetRequest(r)
		return next(c)
	}
}
