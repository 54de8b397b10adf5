package web_test

import (
	"bufio"
	"bytes"
	"io"
	"net"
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
	streams []net.Conn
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
		p.mu.Lock()
		blocked := matches(r, p.blocked)
		if strings.HasSuffix(r.URL.Path, "/stream") {
			c.Response().Writer = tapped{c.Response().Writer, p}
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
	for _, stream := range p.streams {
		stream.Close()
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

// tapped shows the proxy the connection that a stream takes over.
type tapped struct {
	http.ResponseWriter
	*proxy
}

func (t tapped) Unwrap() http.ResponseWriter { return t.ResponseWriter }

func (t tapped) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(t.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.streams, t.open = append(t.streams, conn), t.open+1
	return &stream{Conn: conn, holding: t.holding, closed: sync.OnceFunc(t.endStream)}, buffers, nil
}

type stream struct {
	net.Conn
	holding, begun bool
	closed         func()
}

// Write is, while holding, a buffer that never fills.
func (s *stream) Write(data []byte) (n int, err error) {
	if !s.holding {
		return s.Conn.Write(data)
	}
	if !s.begun {
		headers, _, _ := strings.Cut(string(data), "\r\n\r\n")
		_, err = io.WriteString(s.Conn, headers+"\r\n\r\n")
	}
	s.begun = true
	return len(data), err
}

func (s *stream) Close() error {
	s.closed()
	return s.Conn.Close()
}
