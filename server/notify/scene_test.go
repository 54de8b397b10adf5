package notify_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
	"github.com/intray/intray/server/outbound"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const patience = time.Minute

var loopback = outbound.Guard{netip.MustParsePrefix("127.0.0.1/32")}

// scene is a server that may call loopback, with a second member and an outside agent.
type scene struct {
	*servertest.Server
	t             *testing.T
	member, agent *api.Client
}

func start(t *testing.T, config notify.Config) scene {
	t.Helper()
	config.Guard = loopback
	s := servertest.Start(t, servertest.Options{Lease: time.Hour, Notifications: server.NotificationsConfig{Notify: config}})
	return scene{s, t, s.Person("member@example.com", servertest.Workspace, auth.RoleMember), s.Agent()}
}

func (s scene) replica() *servertest.Server {
	return servertest.Start(s.t, servertest.Options{Pool: s.Pool, Lease: time.Hour, Notifications: server.NotificationsConfig{Notify: s.Notify.Config}})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func next[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
	}
	return value
}

func (s scene) id(person *api.Client) string { return must(person.Me(s.t.Context())).Person }

// ask files a question for the whole team.
func (s scene) ask(title string, options ...api.Option) api.Item {
	return must(s.agent.File(s.t.Context(), api.NewItem{Kind: api.KindQuestion, Title: title, Options: options})).Item
}

// attend has a person use the page of a replica, or leave it.
func (s scene) attend(replica *servertest.Server, person *api.Client, active bool) {
	who := auth.Principal{Kind: auth.KindBrowser, Member: auth.Member{PersonID: s.id(person)}}
	require.NoError(s.t, replica.Notify.Attend(s.t.Context(), who, active))
}

func (s scene) log(person *api.Client) []api.Notification {
	return must(person.NotificationLog(s.t.Context())).Deliveries
}

// settled waits until none of a person's notifications is under way, and gives the latest.
func (s scene) settled(person *api.Client) api.Notification {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		return !slices.ContainsFunc(s.log(person), func(n api.Notification) bool {
			return n.State == api.NotificationWaiting || n.State == api.NotificationSending
		})
	}, patience, 20*time.Millisecond)
	return s.log(person)[0]
}

// held waits until a person's latest notification has been looked at twice more, and requires that it still waits.
func (s scene) held(person *api.Client) {
	s.t.Helper()
	id := s.log(person)[0].ID
	looks := func() (n int) {
		const query = "SELECT coalesce((metadata->>'snoozes')::int, 0) FROM river_job WHERE args->>'delivery' = $1"
		assert.NoError(s.t, s.Pool.QueryRow(s.t.Context(), query, id).Scan(&n))
		return n
	}
	before := looks()
	require.Eventually(s.t, func() bool { return looks() >= before+2 }, patience, 20*time.Millisecond)
	require.Equal(s.t, api.NotificationWaiting, s.log(person)[0].State)
}

// call is a request that a receiver has had.
type call struct {
	*http.Request
	body []byte
	at   time.Time
}

// receiver is a server on loopback. It answers with the statuses that are queued, and then with success.
type receiver struct {
	url      string
	calls    chan call
	statuses chan int
}

const retryAfter = 3 * time.Second // longer than the first back-off

func receive(t *testing.T, succeed func(http.ResponseWriter, call)) receiver {
	r := receiver{calls: make(chan call, 100), statuses: make(chan int, 10)}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		c := call{request, body, time.Now()}
		select {
		case status := <-r.statuses:
			if status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "3")
			}
			w.WriteHeader(status)
		default:
			succeed(w, c)
		}
		r.calls <- c
	}))
	t.Cleanup(listener.Close)
	r.url = listener.URL
	return r
}

func created(w http.ResponseWriter, _ call) { w.WriteHeader(http.StatusCreated) }

// stored gives all that the database holds for notifications, as text.
func (s scene) stored() (all string) {
	for _, table := range []string{"channels", "deliveries", "delivery_items", "slack_apps", "slack_messages", "push_keys", "river_job", "replies", "audit_entries"} {
		var text string
		tx := must(s.Pool.Begin(s.t.Context()))
		must(tx.Exec(s.t.Context(), "SET LOCAL bytea_output = 'escape'"))
		require.NoError(s.t, tx.QueryRow(s.t.Context(), "SELECT coalesce(string_agg(t::text, ' '), '') FROM "+table+" t").Scan(&text))
		require.NoError(s.t, tx.Rollback(s.t.Context()))
		all += text
	}
	return all
}
