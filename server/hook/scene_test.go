package hook_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// scene is two replicas of one database.
type scene struct {
	*servertest.Server
	other *servertest.Server
	t     *testing.T
}

func newScene(t *testing.T) scene {
	t.Parallel()
	first := servertest.Start(t, servertest.Options{})
	return scene{first, servertest.Start(t, servertest.Options{Pool: first.Pool}), t}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s scene) hook(source string, rules api.HookRules) api.Hook {
	return must(s.Owner.CreateHook(s.t.Context(), api.NewHook{Name: source, Source: source, HookRules: rules}))
}

// elsewhere gives a hook with its address on the other replica.
func (s scene) elsewhere(h api.Hook) api.Hook {
	h.URL = strings.Replace(h.URL, s.URL, s.other.URL, 1)
	return h
}

func (s scene) rows() []api.Row {
	return must(s.Owner.List(s.t.Context(), api.ListQuery{Limit: api.MaxPage})).Items
}

func (s scene) item(id string) api.Item { return must(s.Owner.Get(s.t.Context(), id)) }

func (s scene) approve(id string) {
	must(s.Owner.Answer(s.t.Context(), id, api.NewAnswer{Offer: s.item(id).Offer.ID, Option: 1}))
}

// reply is what a sender is told.
type reply struct {
	api.HookDelivery
	status int
	header http.Header
}

// post sends a body with headers, given as names and values in turn.
func (s scene) post(h api.Hook, body io.Reader, headers ...string) reply {
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, h.URL, body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return s.send(request)
}

func (s scene) send(request *http.Request) reply {
	response, err := s.Owner.HTTP.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	got := reply{status: response.StatusCode, header: response.Header}
	assert.NoError(s.t, json.NewDecoder(response.Body).Decode(&got.HookDelivery))
	return got
}

func (s scene) bearer(h api.Hook, body string, headers ...string) reply {
	return s.post(h, strings.NewReader(body), append(headers, "Authorization", "Bearer "+h.Secret)...)
}

func (s scene) github(h api.Hook, event, id, body string) reply {
	return s.post(h, strings.NewReader(body), "X-GitHub-Event", event, "X-GitHub-Delivery", id, "X-Hub-Signature-256", "sha256="+mac(h.Secret, body))
}

func mac(secret, body string) string {
	sum := hmac.New(sha256.New, []byte(secret))
	sum.Write([]byte(body))
	return hex.EncodeToString(sum.Sum(nil))
}

func issue(action string, number int, body string) string {
	return fmt.Sprintf(`{"action": %q, "repository": {"full_name": "acme/shop"}, "issue": {"number": %d, "title": "The cart empties itself",
		"body": %q, "user": {"login": "reporter"}, "html_url": "https://github.example.com/acme/shop/issues/%[2]d"}}`, action, number, body)
}
