package route

import (
	"crypto/sha256"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

var keyedMethods = []string{http.MethodPost, http.MethodPatch}

// idempotent reads the body of each call that takes JSON, and hands a write's
// Idempotency-Key to the ledger with a digest of what was asked.
func (a *API) idempotent(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if r.Method == http.MethodGet || r.Method == http.MethodPut && a.uploads[c.Path()] {
			return next(c)
		}
		body, err := ReadJSON(c)
		if err != nil {
			return err
		}
		if key := r.Header.Get(api.KeyHeader); key != "" && slices.Contains(keyedMethods, r.Method) {
			digest := sha256.New()
			digest.Write([]byte(r.Method + " " + r.URL.Path + "\n"))
			digest.Write(body)
			c.SetRequest(r.WithContext(ledger.WithKey(r.Context(), key, digest.Sum(nil))))
		}
		return next(c)
	}
}
