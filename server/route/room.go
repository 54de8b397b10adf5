package route

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// What requests may keep in memory at once, in bytes. Working on one takes a few times its size.
const (
	smallBody = 64 << 10 // needs no room, so never waits
	roomSize  = 64 << 20
	roomShare = roomSize / 2 // of one sender, so that none can keep the others out
	roomWait  = 30 * time.Second
)

const stayKey = "stay"

var errNoRoom = api.Refuse(http.StatusTooManyRequests,
	"The server is at its limit for large requests at once: %d MiB, and %d MiB for one workspace or hook. Send this one again.", roomSize>>20, roomShare>>20)

// room bounds the memory that all of a server's large requests hold.
type room struct {
	mu     sync.Mutex
	used   int64
	shares map[string]int64
	freed  chan struct{} // closed and replaced when some is given back
}

func newRoom() *room { return &room{shares: map[string]int64{}, freed: make(chan struct{})} }

// stay is one request's part of the room.
type stay struct {
	room   *room
	sender string
	size   int64
}

// Hold makes room for a request to keep size bytes in memory until it ends. The sender is a workspace or a hook.
func Hold(c echo.Context, sender string, size int64) error {
	s, hasBody := c.Get(stayKey).(*stay)
	if size = min(size, roomShare); !hasBody || size <= max(smallBody, s.size) {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), roomWait)
	defer cancel()
	for s.sender = sender; ; {
		freed := s.resize(size)
		if freed == nil {
			return nil
		}
		if s.size > 0 { // those that hold some would wait for each other
			return errNoRoom
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return errNoRoom
		}
	}
}

// resize gives nil if the stay now has that size, and otherwise a signal to try again.
func (s *stay) resize(size int64) <-chan struct{} {
	r, more := s.room, size-s.size
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.used+more > roomSize || r.shares[s.sender]+more > roomShare {
		return r.freed
	}
	s.size, r.used = size, r.used+more
	if r.shares[s.sender] += more; r.shares[s.sender] == 0 {
		delete(r.shares, s.sender)
	}
	if more < 0 {
		close(r.freed)
		r.freed = make(chan struct{})
	}
	return nil
}

// shrink gives back all but size bytes.
func (s *stay) shrink(size int64) {
	if size < s.size {
		s.resize(size)
	}
}
