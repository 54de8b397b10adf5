package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"syscall"
	"time"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

// The pause before each repeat of a call doubles, so they take about 6 s in all.
const (
	firstPause = 100 * time.Millisecond
	maxRepeats = 6
)

var errStopped = errors.New("the server has stopped")

// persistent carries calls through a server's restart. Every repeat of a write
// has the same Idempotency-Key, so it lands once.
type persistent struct {
	local string // the data directory, if its server is the one to call
}

func (p persistent) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Body != nil && r.Body != http.NoBody && r.GetBody == nil {
		return p.send(r) // a file's bytes can be read only once
	}
	if r.Method == http.MethodPost || r.Method == http.MethodPatch {
		r.Header.Set(api.KeyHeader, cmp.Or(r.Header.Get(api.KeyHeader), rand.Text()))
	}
	for repeats := 0; ; repeats++ {
		response, err := p.send(r)
		if repeats == maxRepeats || !passing(response, err) {
			return response, err
		}
		if err == nil {
			response.Body.Close()
		}
		if err := sleep(r.Context(), firstPause<<repeats); err != nil {
			return nil, err
		}
		if r = r.Clone(r.Context()); r.GetBody != nil {
			if r.Body, err = r.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// send looks the local server up each time: it may come back on another port,
// and whoever has the old one must not get the token.
func (p persistent) send(r *http.Request) (*http.Response, error) {
	if p.local != "" {
		if !datadir.Running(p.local) {
			return nil, errStopped
		}
		server, err := datadir.LastServer(p.local)
		if err != nil {
			return nil, err
		}
		address, err := url.Parse(server.URL)
		if err != nil {
			return nil, err
		}
		r.URL.Host, r.Host = address.Host, address.Host
	}
	return http.DefaultTransport.RoundTrip(r)
}

// passing reports whether an outcome is one that a restart, or a burst of calls, would cause.
func passing(response *http.Response, err error) bool {
	if err == nil {
		return slices.Contains([]int{
			http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
		}, response.StatusCode)
	}
	return slices.ContainsFunc([]error{errStopped, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.EPIPE},
		func(cause error) bool { return errors.Is(err, cause) })
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
