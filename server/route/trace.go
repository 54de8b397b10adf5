package route

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"regexp"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/logs"
)

const (
	idHeader     = "X-Request-Id"
	unknownRoute = "unknown"
	retryAfter   = "2" // seconds, after a 503

	// statusGone is recorded, and never sent, for a request whose caller left before it failed.
	statusGone = 499
)

var wellFormedID = regexp.MustCompile(`^[\w.-]{1,64}$`)

// Tracer is told of every request.
type Tracer struct {
	Log *slog.Logger
	// Bind gives the context that a request runs under.
	Bind func(context.Context) (bound context.Context, release func())
	// Served, if set, is given only methods and routes from a fixed list.
	Served func(method, route string, status int, took time.Duration)
}

// trace is a request under way.
type trace struct {
	logs.Request
	log    *slog.Logger
	outage atomic.Bool // it met a database that could not be used
}

type traceKey struct{}

func traceOf(ctx context.Context) *trace {
	if t, ok := ctx.Value(traceKey{}).(*trace); ok {
		return t
	}
	return &trace{log: slog.Default()}
}

// Trace gives a request its id, and answers for whatever its handler fails to.
// It goes in echo's Pre, so as to surround all other middleware.
func (tracer Tracer) Trace(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start, r, reply := time.Now(), c.Request(), c.Response()
		t := &trace{Request: logs.Request{ID: requestID(r), Method: knownMethod(r.Method), Route: unknownRoute}, log: tracer.Log}
		ctx, release := tracer.Bind(logs.WithRequest(context.WithValue(r.Context(), traceKey{}, t), &t.Request))
		defer release()
		c.SetRequest(r.WithContext(ctx))
		reply.Header().Set(idHeader, t.ID)
		reply.Before(func() {
			if reply.Status == http.StatusOK && t.outage.Load() {
				reply.Status = http.StatusServiceUnavailable // MCP sends a tool's failure as a success
			}
			if reply.Status == http.StatusServiceUnavailable {
				reply.Header().Set(echo.HeaderRetryAfter, retryAfter)
			}
		})
		if err := survive(next, c); err != nil {
			c.Error(err)
		}

		status, took := reply.Status, time.Since(start)
		if status == http.StatusServiceUnavailable && r.Context().Err() != nil {
			status = statusGone
		}
		if tracer.Served != nil {
			tracer.Served(t.Method, t.Route, status, took)
		}
		t.log.LogAttrs(ctx, slog.LevelDebug, "Served a request", slog.Int("status", status), slog.Float64("seconds", took.Seconds()))
		return nil
	}
}

// survive turns a panic into an error, unless it is a handler's way of cutting its reply short.
func survive(handle echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		fault := recover()
		if cause, _ := fault.(error); errors.Is(cause, http.ErrAbortHandler) {
			panic(fault)
		}
		if fault != nil {
			err = fmt.Errorf("a handler panicked: %v\n%s", fault, debug.Stack())
		}
	}()
	return handle(c)
}

func requestID(r *http.Request) string {
	if id := r.Header.Get(idHeader); id != "" && wellFormedID.MatchString(id) {
		return id
	}
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64())) //nolint:gosec // it is no secret
}

func knownMethod(method string) string {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions:
		return method
	default:
		return "OTHER"
	}
}
