package worker_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// link is a proxy between a worker and its server.
type link struct {
	*httptest.Server

	outage     atomic.Int32 // if not zero, the status that the proxy answers with
	turnedAway atomic.Int32 // calls that met an outage
	loseClaim  atomic.Bool  // lose the reply of the next claim that gets work
	sawSeen    atomic.Bool  // a heartbeat has acknowledged an answer

	// meddle, if set, sees each reply of the server's before the worker does.
	meddle atomic.Pointer[func(path string, status int)]
	// broken, if set, picks the calls that get a 500 and never reach the server.
	broken atomic.Pointer[func(*http.Request) bool]
}

func newLink(t *testing.T, server string) *link {
	t.Helper()
	target, err := url.Parse(server)
	require.NoError(t, err)
	l := &link{}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(reply *http.Response) error {
		if strings.HasSuffix(reply.Request.URL.Path, "/claim") && reply.StatusCode == http.StatusOK && l.loseClaim.Swap(false) {
			return errors.New("lost")
		}
		if meddle := l.meddle.Load(); meddle != nil {
			(*meddle)(reply.Request.URL.Path, reply.StatusCode)
		}
		return nil
	}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := l.outage.Load(); status != 0 {
			l.turnedAway.Add(1)
			w.WriteHeader(int(status))
			return
		}
		if broken := l.broken.Load(); broken != nil && (*broken)(r) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		body, _ := io.ReadAll(r.Body) // the server refuses one that was cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"seen":`)) {
			l.sawSeen.Store(true)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(l.Close)
	return l
}

// cut also breaks the calls in flight.
func (l *link) cut(status int32) {
	l.outage.Store(status)
	l.CloseClientConnections()
}

func (l *link) mend() { l.outage.Store(0) }
