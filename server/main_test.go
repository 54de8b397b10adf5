package server_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// patience bounds every wait for something that should happen.
const patience = 30 * time.Second

// world is a server with the shorthands that these tests share.
type world struct {
	*servertest.Server
	t *testing.T
}

func start(t *testing.T) world { return startWith(t, servertest.Options{}) }

func startWith(t *testing.T, options servertest.Options) world {
	t.Helper()
	return world{servertest.Start(t, options), t}
}

func (w world) replica() world { return startWith(w.t, servertest.Options{Pool: w.Pool}) }

// via gives a client with another's token that calls this server.
func (w world) via(c *api.Client) *api.Client { return w.Client(c.Token) }

func (w world) teammate() *api.Client {
	return w.Person("teammate@example.com", servertest.Workspace, auth.RoleMember)
}

func (w world) file(c *api.Client, in api.NewItem) api.Item {
	w.t.Helper()
	filed, err := c.File(w.t.Context(), in)
	require.NoError(w.t, err)
	return filed.Item
}

func (w world) task(title string) api.Item {
	w.t.Helper()
	return w.file(w.Owner, api.NewItem{Title: title})
}

func (w world) get(id string) api.Item {
	w.t.Helper()
	it, err := w.Owner.Get(w.t.Context(), id)
	require.NoError(w.t, err)
	return it
}

func (w world) patch(c *api.Client, id string, in api.Patch) api.Patched {
	w.t.Helper()
	patched, err := c.Patch(w.t.Context(), id, in)
	require.NoError(w.t, err)
	return patched
}

func (w world) answer(c *api.Client, id string, in api.NewAnswer) api.Answer {
	w.t.Helper()
	answer, err := c.Answer(w.t.Context(), id, in)
	require.NoError(w.t, err)
	return answer
}

func (w world) pick(c *api.Client, it api.Item, option int) api.Answer {
	w.t.Helper()
	require.NotNil(w.t, it.Offer)
	return w.answer(c, it.ID, api.NewAnswer{Offer: it.Offer.ID, Option: option})
}

// claim waits for a session, and gives it with a client that holds its token.
func (w world) claim(worker *api.Client) (*api.Claim, *api.Client) {
	w.t.Helper()
	claim, err := worker.Claim(w.t.Context(), api.ClaimRequest{Wait: int(patience.Seconds())})
	require.NoError(w.t, err)
	require.NotNil(w.t, claim, "nothing was queued")
	return claim, w.Client(claim.Token)
}

func (w world) nothingQueuedFor(worker *api.Client) {
	w.t.Helper()
	claim, err := worker.Claim(w.t.Context(), api.ClaimRequest{})
	require.NoError(w.t, err)
	require.Nil(w.t, claim)
}

func (w world) finish(worker *api.Client, claim *api.Claim, outcome api.State, result string) {
	w.t.Helper()
	_, err := worker.Finish(w.t.Context(), claim.ID, api.Finish{Outcome: outcome, Result: result})
	require.NoError(w.t, err)
}

// asked runs a task up to where its session has asked a question and ended.
func (w world) asked(worker *api.Client) (task, ask api.Item) {
	w.t.Helper()
	task = w.task("Choose a store")
	claim, session := w.claim(worker)
	ask = w.file(session, question("Which store?"))
	w.finish(worker, claim, api.StateDone, "I asked which store to use.")
	return task, ask
}

func question(title string) api.NewItem {
	return api.NewItem{Title: title, Kind: api.KindQuestion, Options: []api.Option{{Text: "Postgres", Recommended: true}, {Text: "SQLite"}}}
}

func (w world) receipts(id string) (receipts []api.Receipt) {
	w.t.Helper()
	answers, err := w.Owner.Answers(w.t.Context(), id, api.AnswerQuery{})
	require.NoError(w.t, err)
	for _, answer := range answers {
		receipts = append(receipts, answer.Receipt)
	}
	return receipts
}

func (w world) states(id string) (states []api.State) {
	w.t.Helper()
	sessions, err := w.Owner.Sessions(w.t.Context(), id)
	require.NoError(w.t, err)
	for _, session := range sessions {
		states = append(states, session.State)
	}
	return states
}

// thread gives an item's events as JSON, to look for words in.
func (w world) thread(c *api.Client, id string) string {
	w.t.Helper()
	events, err := c.Events(w.t.Context(), id, api.EventQuery{})
	require.NoError(w.t, err)
	encoded, err := json.Marshal(events)
	require.NoError(w.t, err)
	return string(encoded)
}

type response struct {
	status int
	header http.Header
	body   string
}

// raw makes a call as curl would. The path is under the client's workspace, and headers come in pairs.
func (w world) raw(c *api.Client, method, path, body string, headers ...string) response {
	w.t.Helper()
	reply := w.open(c, method, path, body, headers...)
	defer reply.Body.Close()
	if reply.Header.Get("Content-Type") == "text/event-stream" {
		return response{status: reply.StatusCode}
	}
	data, err := io.ReadAll(reply.Body)
	require.NoError(w.t, err)
	return response{reply.StatusCode, reply.Header, string(data)}
}

func (w world) open(c *api.Client, method, path, body string, headers ...string) *http.Response {
	w.t.Helper()
	request, err := http.NewRequestWithContext(w.t.Context(), method, c.Endpoint()+path, strings.NewReader(body))
	require.NoError(w.t, err)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := c.HTTP.Do(request)
	require.NoError(w.t, err)
	return reply
}

func refused(t *testing.T, err error, status int, words string) {
	t.Helper()
	require.Equal(t, status, api.StatusOf(err), "%v", err)
	require.ErrorContains(t, err, words)
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		panic(t.Name() + ": nothing arrived")
	}
}
