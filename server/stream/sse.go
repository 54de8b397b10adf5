package stream

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/r3labs/sse/v2"

	"github.com/intray/intray/server/api"
)

// stallLimit is how long a reader may accept nothing before it is cut off.
const stallLimit = 10 * time.Second

const streamName = "s"

// serveEvents answers a request with the events that pump sends, until ctx ends,
// pump returns or the reader stalls.
//
// The library only frames events. It gets a private server for each connection,
// since one stalled subscriber would block all others of a shared one, and its
// replay is off, since that renumbers events and never frees them.
func serveEvents(ctx context.Context, w http.ResponseWriter, r *http.Request, pump func(context.Context, *sender)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var busy sync.WaitGroup
	busy.Add(2)

	server := sse.New()
	server.AutoReplay, server.BufferSize = false, 0
	server.Headers["X-Accel-Buffering"] = "no"
	out := &sender{ResponseWriter: w, ctx: ctx, cancel: cancel, server: server, opened: time.Now(), flushed: make(chan struct{}, 1)}
	server.OnSubscribe = func(string, *sse.Subscriber) {
		defer busy.Done()
		defer cancel()
		out.awaitFlush() // of the headers
		pump(ctx, out)
	}
	server.OnUnsubscribe = func(string, *sse.Subscriber) { busy.Done() }
	server.CreateStream(streamName)

	private := r.WithContext(ctx)
	private.URL, private.Header = &url.URL{RawQuery: "stream=" + streamName}, http.Header{}
	server.ServeHTTP(out, private)

	// Closing the server before its subscriber has left would leak a goroutine.
	busy.Wait()
	server.Close()
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Second)) // for the end of the response
}

// sender is the response as the library writes to it, and the pump's way of sending.
type sender struct {
	http.ResponseWriter
	ctx     context.Context
	cancel  context.CancelFunc
	server  *sse.Server
	opened  time.Time
	flushed chan struct{}
}

func (s *sender) frame(f frame) {
	s.send(&sse.Event{ID: strconv.AppendInt(nil, f.through, 10), Event: []byte(api.StreamEvent), Data: f.data})
}

// signal repeats the stream's id, since an event without one would clear a browser's position.
func (s *sender) signal(heard *signal, cursor int64) {
	data, _ := json.Marshal(heard.Data) // it holds only strings
	s.send(&sse.Event{ID: strconv.AppendInt(nil, cursor, 10), Event: []byte(heard.Event), Data: data})
}

func (s *sender) ping() { s.send(&sse.Event{Comment: []byte("ping")}) }

// send returns once the event is on the wire, so that none queue up in memory.
func (s *sender) send(event *sse.Event) {
	if s.ctx.Err() != nil {
		return
	}
	_ = http.NewResponseController(s.ResponseWriter).SetWriteDeadline(time.Now().Add(stallLimit)) // a dead connection fails the flush
	s.server.Publish(streamName, event)
	s.awaitFlush()
}

func (s *sender) awaitFlush() {
	select {
	case <-s.flushed:
	case <-s.ctx.Done():
	}
}

// Flush is called by the library after the headers and after each event. It
// ignores write errors, so this is where a failed connection is ended.
func (s *sender) Flush() {
	if http.NewResponseController(s.ResponseWriter).Flush() != nil {
		s.cancel()
	}
	select {
	case s.flushed <- struct{}{}:
	default:
	}
}
