package web_test

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
)

// proxy stands between the browser and the server, and can fail as a real one does.
type proxy struct {
	mu      sync.Mutex
	blocked string // what a request's method and path start with
	streams []context.CancelFunc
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
		blocked := p.blocked != "" && r.Header.Get("Authorization") == "" && strings.HasPrefix(r.Method+" "+r.URL.Path, p.blocked)
		if strings.HasSuffix(r.URL.Path, "/stream") {
			p.streams = append(p.streams, cancel)
		}
		p.mu.Unlock()
		if blocked {
			return c.NoContent(http.StatusBadGateway)
		}
		return next(c)
	}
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
