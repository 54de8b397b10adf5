// Package operationstest tests what an operator relies on, through the API and the pages alike.
package operationstest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/metrics"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

const (
	patience = 2 * time.Minute
	tick     = 20 * time.Millisecond
	calls    = "/api/v1/w/" + servertest.Workspace
	pages    = "/w/" + servertest.Workspace
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scene is a server with its pages and metrics, and a browser in which its owner is signed in.
type scene struct {
	*servertest.Server
	t       *testing.T
	metrics *metrics.Metrics
	browser *http.Client
}

func start(t *testing.T, options servertest.Options) *scene {
	t.Helper()
	s := &scene{t: t, metrics: metrics.New(), browser: &http.Client{
		Jar: must(cookiejar.New(nil)), Timeout: patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	options.Operations.Metrics = s.metrics
	if options.Mount == nil {
		options.Mount = web.Mount
	}
	s.Server = servertest.Start(t, options)
	require.Equal(t, http.StatusSeeOther, s.send("POST "+account.LinkPath+s.Link(servertest.OwnerEmail), "").status)
	return s
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /path" from the browser. Headers come as names and values in turn.
func (s *scene) send(request, body string, headers ...string) reply {
	method, path, _ := strings.Cut(request, " ")
	r := must(http.NewRequestWithContext(s.t.Context(), method, s.URL+strings.TrimPrefix(path, s.URL), strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response := must(s.browser.Do(r)) //nolint:bodyclose // it is closed
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func (s *scene) sql(statement string, args ...any) {
	s.t.Helper()
	_, err := s.Pool.Exec(s.t.Context(), statement, args...)
	require.NoError(s.t, err)
}

func (s *scene) count(from string) (rows int) {
	s.t.Helper()
	require.NoError(s.t, s.Pool.QueryRow(s.t.Context(), "SELECT count(*) FROM "+from).Scan(&rows))
	return rows
}

// claim files a task and has a worker take it.
func (s *scene) claim(worker *api.Client, in api.NewItem) *api.Claim {
	must(s.Owner.File(s.t.Context(), in))
	return must(worker.Claim(s.t.Context(), api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Wait: api.ClaimWait}))
}

func (s *scene) private(path string) *httptest.ResponseRecorder {
	page := httptest.NewRecorder()
	s.metrics.Handler().ServeHTTP(page, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, path, nil))
	return page
}

// measure gives the value of a series, or -1 if a scrape doesn't have it.
func (s *scene) measure(series string) float64 {
	for line := range strings.Lines(s.private("/metrics").Body.String()) {
		if value, found := strings.CutPrefix(line, series+" "); found {
			return must(strconv.ParseFloat(strings.TrimSpace(value), 64))
		}
	}
	return -1
}

func (s *scene) await(series string, want float64) {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return s.measure(series) == want }, patience, tick, series)
}

// journal is a log that can be read while it is written.
type journal struct {
	mu    sync.Mutex
	lines bytes.Buffer
}

func (j *journal) Write(line []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lines.Write(line)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lines.String()
}
