package stream

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

// Routes adds the stream to the API.
func (h *Hub) Routes(a *route.API) {
	a.AddRaw(route.Call{Name: "stream", Route: "GET /w/{workspace}/stream", Summary: "Follow changes"},
		"Server-sent events named changes, each a JSON array of {seq, type, item}. "+
			"They follow the sequence in Last-Event-ID or ?after=, or else start from now.", h.serve)
}

func (h *Hub) serve(c echo.Context) error {
	r := c.Request()
	who := route.Caller(r.Context())
	if err := access.Check(who, access.Read); err != nil {
		return err
	}
	ctx, release := who.Bind(r.Context())
	defer release()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.life, cancel)()

	w, err := h.watch(ctx, who.WorkspaceID, topicAll)
	if err != nil {
		return err
	}
	defer w.close()
	head, err := ledger.Head(ctx, h.pool, who.WorkspaceID)
	if err != nil {
		return err
	}
	// A browser that reconnects sends the header along with its first URL.
	cursor, err := parseCursor(cmp.Or(r.Header.Get("Last-Event-ID"), c.QueryParam("after")), head)
	if err != nil {
		return err
	}
	c.Response().Committed = true // echo's own wrapper would hide a failed flush
	serveEvents(ctx, c.Response().Writer, r, func(ctx context.Context, out *sender) { h.pump(ctx, w, cursor, out) })
	return nil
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

// pump sends what follows the cursor until ctx ends. Each stream has its own,
// so a slow reader only gets larger frames, and delays nobody.
func (h *Hub) pump(ctx context.Context, w *watch, cursor int64, out *sender) {
	ping := time.NewTicker(api.StreamPing)
	defer ping.Stop()
	for ctx.Err() == nil {
		next, remembered := w.feed.frameAfter(cursor)
		switch {
		case !remembered:
			var err error
			if cursor, err = h.catchUp(ctx, w.feed.workspaceID, cursor, out); err != nil {
				return // the client resumes from its last id
			}
		case next.data != nil:
			out.frame(next)
			cursor = next.through
		default:
			select {
			case <-ctx.Done():
			case <-w.woken:
			case <-ping.C:
				out.ping()
			}
		}
	}
}

// catchUp sends one page from the ledger, and gives the new cursor.
func (h *Hub) catchUp(ctx context.Context, workspaceID string, cursor int64, out *sender) (int64, error) {
	events, err := h.read(ctx, workspaceID, cursor)
	if err != nil {
		return 0, err
	}
	if len(events) == 0 {
		return 0, errors.New("the ledger has lost changes that it had")
	}
	changes := make([][]byte, len(events))
	for i, event := range events {
		changes[i] = encode(event)
	}
	for len(changes) > 0 {
		next := newFrame(cursor, changes)
		out.frame(next)
		cursor, changes = next.through, changes[next.through-cursor:]
	}
	return cursor, nil
}
