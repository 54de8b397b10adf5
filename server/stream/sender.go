package stream

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/r3labs/sse/v2"

	"github.com/intray/intray/auth"
)

// stallLimit is how long a reader may accept nothing before it is cut off.
const stallLimit = 10 * time.Second

var ping = sync.OnceValue(func() []byte { return wire(&sse.Event{Comment: []byte("ping")}) })

// sender writes events to one reader, and ends its stream when that fails.
type sender struct {
	conn   net.Conn
	end    context.CancelFunc
	opened time.Time
}

// stream answers with what pump sends, until the reader leaves, its credential ends
// or the server stops. It then closes the watches.
//
// It takes the connection over and returns at once. A request that stayed open
// would hold its buffers and a deep stack, which is three times the memory.
func (h *Hub) stream(c echo.Context, who auth.Principal, held watches, pump func(context.Context, *sender)) error {
	reply := c.Response()
	conn, _, err := http.NewResponseController(reply.Writer).Hijack()
	if err != nil {
		held.close()
		return fmt.Errorf("take over a connection: %w", err)
	}
	reply.Committed = true
	head := bytes.NewBufferString("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nX-Accel-Buffering: no\r\n")
	_ = reply.Header().Write(head) // to memory
	if head.WriteString("\r\n"); who.Kind == auth.KindBrowser {
		head.Write(ping()) // a page that gets the headers but not this is behind a proxy that buffers
	}

	ctx, unbind := h.Bind(h.life)
	ctx, release := who.Bind(ctx)
	out := &sender{conn: conn, end: sync.OnceFunc(release), opened: time.Now()}
	context.AfterFunc(ctx, func() {
		conn.Close()
		unbind()
	})
	h.Streams.Add(1)
	out.send(head.Bytes())
	go out.awaitHangUp()
	go func() {
		defer h.Streams.Add(-1)
		defer held.close()
		defer out.end()
		pump(ctx, out)
	}()
	return nil
}

// awaitHangUp ignores what little a reader may send after its request.
func (s *sender) awaitHangUp() {
	defer s.end()
	_ = s.conn.SetReadDeadline(time.Time{})
	rest, scrap := io.LimitReader(s.conn, 1<<20), make([]byte, 64)
	for err := error(nil); err == nil; {
		_, err = rest.Read(scrap)
	}
}

// signal repeats the stream's id, since an event without one would clear a browser's position.
func (s *sender) signal(heard *signal, cursor int64) {
	data, _ := json.Marshal(heard.Data) // it holds only strings
	s.send(wire(&sse.Event{ID: strconv.AppendInt(nil, cursor, 10), Event: []byte(heard.Event), Data: data}))
}

// send returns once the event is with the operating system, so that none queue up in memory.
func (s *sender) send(event []byte) {
	_ = s.conn.SetWriteDeadline(time.Now().Add(stallLimit)) // a dead connection fails the write
	if _, err := s.conn.Write(event); err != nil {
		s.end()
	}
}

// watches are those that one stream holds.
type watches []*watch

func (all watches) close() {
	for _, w := range all {
		w.close()
	}
}
