package web_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"
)

// proxy stands between the browser and the server, and can fail as a real one does.
type proxy struct {
	mu      sync.Mutex
	blocked string // what a request's method and path start with
	holding bool   // it passes a stream's headers, and keeps the rest
	streams []context.CancelFunc
	slow    chan struct{} // if set, the reply to a sign-out waits to hear of two refreshes
	open    int           // streams
	stalled string        // as blocked, for the one request that is to wait
	gate    chan struct{} // it sends when it has arrived, and goes on when this is closed
}

// Requests that a test may block.
const (
	pages   = "GET /w/"
	reading = "GET /"
	writing = "POST /api/"
)

func (p *proxy) pass(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		c.SetRequest(r.WithContext(ctx))

		p.mu.Lock()
		blocked := matches(r, p.blocked)
		if strings.HasSuffix(r.URL.Path, "/stream") {
			p.streams = append(p.streams, cancel)
			p.open++
			defer p.endStream()
			if p.holding {
				c.Response().Writer = holder{c.Response().Writer}
			}
		}
		var gate chan struct{}
		if matches(r, p.stalled) {
			gate, p.stalled = p.gate, ""
		}
		p.mu.Unlock()
		if gate != nil {
			body, _ := io.ReadAll(r.Body) // only then does the server notice a browser hanging up
			c.Request().Body = io.NopCloser(bytes.NewReader(body))
			gate <- struct{}{}
			<-gate
		}
		if blocked {
			return c.NoContent(http.StatusBadGateway)
		}
		defer p.delay(r)
		return next(c)
	}
}

func matches(r *http.Request, requests string) bool {
	return requests != "" && r.Header.Get("Authorization") == "" && strings.HasPrefix(r.Method+" "+r.URL.Path, requests)
}

// stall holds up the first of these requests, which cause brings about, until it is released.
func (p *proxy) stall(t *testing.T, requests string, cause func()) (release func()) {
	t.Helper()
	gate := make(chan struct{})
	p.mu.Lock()
	p.stalled, p.gate = requests, gate
	p.mu.Unlock()
	cause()
	select {
	case <-gate:
	case <-time.After(time.Minute):
		require.FailNow(t, "The request never came.", requests)
	}
	release = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	return release
}

// block answers 502 to these requests of a browser's, and to no others.
func (p *proxy) block(requests string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.blocked = requests
}

func (p *proxy) cutStreams() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, cut := range p.streams {
		cut()
	}
}

func (p *proxy) slowSignOut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.slow = make(chan struct{})
}

func (p *proxy) delay(r *http.Request) {
	p.mu.Lock()
	slow := p.slow
	p.mu.Unlock()
	switch {
	case slow == nil:
	case r.URL.Path == "/signout":
		for range 2 {
			select {
			case <-slow:
			case <-r.Context().Done():
			}
		}
	case r.URL.Path == home:
		select {
		case slow <- struct{}{}:
		default:
		}
	}
}

func (p *proxy) endStream() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open--
}

func (p *proxy) openStreams() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.open
}

// hold starts or stops buffering streams, and ends those that are open.
func (p *proxy) hold(holding bool) {
	p.mu.Lock()
	p.holding = holding
	p.mu.Unlock()
	p.cutStreams()
}

// holder is a buffer that never fills.
type holder struct{ http.ResponseWriter }

func (holder) Write(data []byte) (int, error) { return len(data), nil }

func (h holder) Unwrap() http.ResponseWriter { return h.ResponseWriter }
