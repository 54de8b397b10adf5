package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// maxEcho is how long after a request its copy may be sent.
const maxEcho = time.Second

// balancer sends each request to any server that has not been told to end, even a frozen one.
type balancer struct {
	sync.Mutex // held by the fault that has it

	site      *site
	address   string
	transport http.Transport

	repeating atomic.Bool
	life      context.Context // of the copies, which outlast their requests
}

func (s *site) openBalancer(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", anyPort)
	if err != nil {
		return err
	}
	life, stop := context.WithCancel(ctx)
	s.balancer = &balancer{site: s, address: listener.Addr().String(), life: life, transport: http.Transport{MaxIdleConnsPerHost: 100}}
	front := &http.Server{Handler: &httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: s.balancer, ErrorLog: log.New(io.Discard, "", 0),
	}}
	go front.Serve(listener) //nolint:errcheck // it ends with Close
	s.undo = append(s.undo, func() {
		stop()
		_ = front.Close()
		s.balancer.transport.CloseIdleConnections()
	})
	return nil
}

// RoundTrip implements http.RoundTripper.
func (b *balancer) RoundTrip(request *http.Request) (*http.Response, error) {
	if !b.repeating.Load() || request.Body == nil || !repeatable(request) {
		return b.send(request)
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	copyUnder := func(ctx context.Context) *http.Request {
		again := request.Clone(ctx)
		again.Body = io.NopCloser(bytes.NewReader(body))
		return again
	}
	for _, delay := range []time.Duration{0, rand.N(maxEcho)} {
		echo := copyUnder(b.life)
		time.AfterFunc(delay, func() {
			if response, err := b.send(echo); err == nil {
				_ = response.Body.Close()
			}
		})
	}
	return b.send(copyUnder(request.Context()))
}

// repeatable reports whether the API promises that a write is safe to repeat.
func repeatable(request *http.Request) bool {
	return request.Header.Get("Idempotency-Key") != "" || strings.Contains(request.URL.Path, "/sessions/")
}

func (b *balancer) send(request *http.Request) (*http.Response, error) {
	for _, i := range rand.Perm(len(b.site.servers)) {
		server := b.site.servers[i]
		address := server.address.Load()
		if address == nil {
			continue
		}
		request.URL.Scheme, request.URL.Host = "http", *address
		response, err := b.transport.RoundTrip(request)
		if err == nil && response.StatusCode == http.StatusInternalServerError {
			b.site.complain(staysUp, "%s answered 500 to %s %s, request %s", server.name, request.Method, request.URL.Path, response.Header.Get("X-Request-Id"))
		}
		return response, err
	}
	return nil, errors.New("no server is up")
}
