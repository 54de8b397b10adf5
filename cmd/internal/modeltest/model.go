// Package modeltest runs the real agent CLIs against a scripted model on
// loopback, so that tests need no account and no network.
package modeltest

import (
	"cmp"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Model is a scripted stand-in for the APIs of Anthropic, OpenAI and Google.
type Model struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	script   []Step
	requests []Request
	general  atomic.Pointer[Reply]
}

// Step answers one request. It may block, and should then also watch the
// request's Done.
type Step func(Request) Reply

// New starts a model that answers each request with the next step. A request
// past the end of the script fails the test.
func New(t testing.TB, script ...Step) *Model {
	t.Helper()
	model := &Model{t: t, script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", model.speak(anthropic{}))
	routes.HandleFunc("POST /v1/responses", model.speak(openai{}))
	routes.HandleFunc("POST /v1beta/models/{call}", model.speak(google{}))
	routes.HandleFunc("GET /api/codex/usage", model.usage)
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return model
}

// Then adds steps to the script.
func (m *Model) Then(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, steps...)
}

// Requests gives what the model has been sent, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) speak(api dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the agent was ended mid-request
		}
		if reply, waiting := (openai{}).poll(string(body)); waiting {
			api.write(w, reply, pollPrefix+rand.Text())
			return
		}
		request := Request{
			Conversation: cmp.Or(r.Header.Get("X-Claude-Code-Session-Id"), r.Header.Get("Session-Id")),
			Credential:   cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")),
			Body:         string(body), Done: r.Context().Done(), dialect: api,
		}
		api.write(w, m.next(request)(request), rand.Text())
	}
}

func (m *Model) next(request Request) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	number := len(m.requests)
	if number > len(m.script) {
		m.t.Errorf("the model got request %d, but its script has %d steps; the last tool result was %q", number, len(m.script), request.ToolResult())
		return Refuse(http.StatusBadRequest, "invalid_request_error", "The script has ended.")
	}
	return m.script[number-1]
}
