// Package logs makes the log of a server or a worker. It names the request that
// a line belongs to, takes secrets out, and says a lasting trouble only now and then.
package logs

import (
	"context"
	"io"
	"log/slog"
)

// Format is how lines are written.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// New makes a log of what is at level or above.
func New(w io.Writer, format Format, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: scrubAttr}
	var out slog.Handler = slog.NewTextHandler(w, options)
	if format == JSON {
		out = slog.NewJSONHandler(w, options)
	}
	return slog.New(handler{out, new(repeats)})
}

// Request is what the log says of a request. Its path and query may hold secrets, so they have no place here.
type Request struct {
	ID     string
	Method string
	Route  string // the pattern that it matched
}

type requestKey struct{}

// WithRequest has every line that is logged under ctx name a request.
func WithRequest(ctx context.Context, r *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

type handler struct {
	slog.Handler
	repeats *repeats
}

func (h handler) Handle(ctx context.Context, line slog.Record) error {
	r, inRequest := ctx.Value(requestKey{}).(*Request)
	line = line.Clone()
	// A failed request's reply promises that the log has the cause. To debug is to see everything.
	exempt := inRequest && line.Level >= slog.LevelError || h.Enabled(ctx, slog.LevelDebug)
	if line.Level >= slog.LevelWarn && !exempt && !h.repeats.admit(&line) {
		return nil
	}
	if inRequest {
		line.AddAttrs(slog.String("request_id", r.ID), slog.String("method", r.Method), slog.String("route", r.Route))
	}
	return h.Handler.Handle(ctx, line)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), new(repeats)}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), new(repeats)}
}
