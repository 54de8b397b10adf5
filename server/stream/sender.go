package stream

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/r3labs/sse/v2"
)

// stallLimit is how long a reader may accept nothing before it is cut off.
const stallLimit = 10 * time.Second

var ping = sync.OnceValue(func() []byte { return wire(&sse.Event{Comment: []byte("ping")}) })

// sender writes events to one reader, and ends its stream when that fails.
type sender struct {
	w      http.ResponseWriter
	end    context.CancelFunc
	opened time.Time
}

// open sends the headers of a stream.
func open(w http.ResponseWriter, end context.CancelFunc) *sender {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	s := &sender{w: w, end: end, opened: time.Now()}
	s.send(nil)
	return s
}

// signal repeats the stream's id, since an event without one would clear a browser's position.
func (s *sender) signal(heard *signal, cursor int64) {
	data, _ := json.Marshal(heard.Data) // it holds only strings
	s.send(wire(&sse.Event{ID: strconv.AppendInt(nil, cursor, 10), Event: []byte(heard.Event), Data: data}))
}

// send returns once the event is with the operating system, so that none queue up in memory.
func (s *sender) send(event []byte) {
	connection := http.NewResponseController(s.w)
	_ = connection.SetWriteDeadline(time.Now().Add(stallLimit)) // a dead connection fails the write
	if _, err := s.w.Write(event); err != nil || connection.Flush() != nil {
		s.end()
	}
}

// close leaves a moment for the end of the response.
func (s *sender) close() {
	_ = http.NewResponseController(s.w).SetWriteDeadline(time.Now().Add(time.Second))
}
