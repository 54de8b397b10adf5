package stream

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

// Routes adds the stream to the API.
func (h *Hub) Routes(a *route.API, guard *auth.Guard) {
	a.AddRaw(route.Call{Name: "stream", Route: "GET /w/{workspace}/stream", Summary: "Follow changes"},
		"Server-sent events named changes, each a JSON array of {seq, type, item}. "+
			"They follow the sequence in Last-Event-ID or ?after=, or else start from now.", h.serve)
	a.AddRaw(route.Call{Name: "news", Route: "GET /news", Summary: "Hear when any of my workspaces changes"},
		"Server-sent events named news, each with a workspace's slug. They are not replayed.",
		func(c echo.Context) error { return h.serveNews(c, guard) })
}

func (h *Hub) serve(c echo.Context) error {
	r := c.Request()
	who := route.Caller(r.Context())
	if err := access.Check(who, access.Read); err != nil {
		return err
	}
	ctx := r.Context()
	w, err := h.watch(ctx, who.WorkspaceID, newEars(who), topicAll)
	if err != nil {
		return err
	}
	head, err := ledger.Head(ctx, h.pool, who.WorkspaceID)
	// A browser that reconnects sends the header along with its first URL.
	cursor, parsing := parseCursor(cmp.Or(r.Header.Get("Last-Event-ID"), c.QueryParam("after")), head)
	if err := cmp.Or(err, parsing); err != nil {
		w.close()
		return err
	}
	return h.stream(c, who, watches{w}, func(ctx context.Context, out *sender) { h.pump(ctx, w, cursor, out) })
}

func parseCursor(text string, head int64) (int64, error) {
	if text == "" {
		return head, nil
	}
	cursor, err := strconv.ParseInt(text, 10, 64)
	if err != nil || cursor < 0 {
		return 0, api.Invalid("The stream's cursor must be a sequence, such as the seq of a list.")
	}
	if cursor > head {
		return 0, api.Conflict("The cursor %d is beyond this workspace's sequence, %d. List the items again and stream from that list's seq.", cursor, head)
	}
	return cursor, nil
}

// pump sends what follows the cursor until ctx ends. Each stream has its own, so a slow reader delays nobody.
func (h *Hub) pump(ctx context.Context, w *watch, cursor int64, out *sender) {
	for pings := time.Tick(api.StreamPing); ctx.Err() == nil; {
		switch next := w.feed.frameAfter(cursor); {
		case next.wire != nil:
			if cursor = h.send(out, next); len(w.ears.heard) > 0 {
				out.signal(<-w.ears.heard, cursor)
			}
		case next.through > cursor:
			events, err := h.read(ctx, w.feed.workspaceID, cursor, next.through)
			if err != nil || len(events) == 0 {
				return // the client resumes from its last id
			}
			for _, read := range frames(events) {
				cursor = h.send(out, read)
			}
		default:
			select {
			case <-ctx.Done():
			case <-w.woken:
			case heard := <-w.ears.heard:
				out.signal(heard, cursor)
			case <-pings:
				out.send(ping())
			}
		}
	}
}

// send gives the new cursor. It counts no lag from before the stream opened, when its reader was away.
func (h *Hub) send(out *sender, f frame) int64 {
	if out.send(f.wire()); h.Sent != nil {
		h.Sent(min(time.Since(f.at), time.Since(out.opened)))
	}
	return f.through
}

// serveNews is one stream for all of a browser's workspaces, which only says that one has changed.
func (h *Hub) serveNews(c echo.Context, guard *auth.Guard) error {
	principals, err := guard.Request(c.Request())
	if err != nil {
		return err
	}
	heard := make(chan *signal, 1)
	if err := access.Check(principals[0], access.Read); err != nil { // all are of one kind
		return err
	}
	var held watches
	for _, who := range principals {
		w, err := h.watch(c.Request().Context(), who.WorkspaceID, &ears{who, heard}, topicNews)
		if err != nil {
			held.close()
			return err
		}
		held = append(held, w)
	}
	return h.stream(c, principals[0], held, func(ctx context.Context, out *sender) {
		for pings := time.Tick(api.StreamPing); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-pings:
				out.send(ping())
			case news := <-heard:
				out.signal(news, 0)
				time.Sleep(newsGap)
			}
		}
	})
}
