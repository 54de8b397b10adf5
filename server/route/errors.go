package route

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
)

const maxFaults = 5 // named in one refusal

// huma has only this global hook for the form of its refusals.
func init() {
	huma.NewError = func(status int, message string, faults ...error) huma.StatusError {
		var named []string
		for _, fault := range faults[:min(len(faults), maxFaults)] {
			// The offending value is left out: it may be huge.
			if detail, ok := errors.AsType[*huma.ErrorDetail](fault); ok {
				named = append(named, detail.Location+": "+detail.Message)
			}
		}
		if named != nil {
			message = strings.Join(named, "; ")
		}
		return api.Refuse(status, "The request is not valid (%.1000s). See /openapi.json.", message)
	}
}

// Explain gives the refusal that a caller should see for an error. Any cause
// that is not the caller's goes to the log instead, under the id that the refusal quotes.
func Explain(ctx context.Context, err error) *api.Problem {
	t := traceOf(ctx)
	problem := t.explain(ctx, err)
	if problem.Status < http.StatusInternalServerError || t.ID == "" {
		return problem
	}
	return api.Refuse(problem.Status, "%s (Request %s)", problem.Detail, t.ID)
}

func (t *trace) explain(ctx context.Context, err error) *api.Problem {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem
	}
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		return api.Refuse(refusal.Code, "%v. The calls are listed in /openapi.json.", refusal.Message)
	}
	switch {
	case errors.Is(err, auth.ErrUnknown):
		return api.Refuse(http.StatusUnauthorized, "The credential is missing, unknown or ended. Send a live token as Authorization: Bearer, or sign in again.")
	case errors.Is(err, auth.ErrTooFast):
		return api.Refuse(http.StatusTooManyRequests, "This credential is over the server's limit of requests a second, which --rate-limit sets. Try again in a second.")
	case errors.Is(err, vault.ErrWrongKey):
		t.log.ErrorContext(ctx, "A secret is out of reach", "error", err)
		return api.Refuse(http.StatusServiceUnavailable, "Tell the operator that %v.", vault.ErrWrongKey)
	case errors.Is(err, vault.ErrNoKey):
		t.log.ErrorContext(ctx, "A secret can't be sealed", "error", err)
		return api.Refuse(http.StatusServiceUnavailable, "Tell the operator that %v.", vault.ErrNoKey)
	case db.Unavailable(err):
		t.outage.Store(true)
		if ctx.Err() == nil {
			t.log.WarnContext(ctx, "The database is unavailable", "error", err)
		}
		return api.Refuse(http.StatusServiceUnavailable, "The server can't use its database just now. Try again; a write may have landed, so repeat it under the same Idempotency-Key.")
	default:
		t.log.ErrorContext(ctx, "A request failed", "error", err)
		return api.Refuse(http.StatusInternalServerError, "The server failed at this request. Its log has the cause.")
	}
}

// writeError is the echo error handler: every error leaves as a Problem.
func writeError(err error, c echo.Context) {
	problem := Explain(c.Request().Context(), err)
	if c.Response().Committed {
		return
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, problem.ContentType(""))
	switch problem.Status {
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	case http.StatusTooManyRequests:
		header.Set(echo.HeaderRetryAfter, cmp.Or(header.Get(echo.HeaderRetryAfter), "1"))
	}
	_ = c.JSON(problem.Status, problem) // the caller may have gone
}
