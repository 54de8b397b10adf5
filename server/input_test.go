package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestBadInputGetsAProblemThatNamesTheCauseAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := start(t)
	ask := w.file(w.Owner, question("Which store?"))
	item, long := "/items/"+ask.ID, strings.Repeat("x", api.MaxText+1)
	for _, c := range []struct {
		method, path, body string
		status             int
		words              string
	}{
		{"POST", "/items", `{`, 400, "not valid"},
		{"POST", "/items", `{}`, 422, "title"},
		{"POST", "/items", `{"title":" \n"}`, 422, "title is empty"},
		{"POST", "/items", `{"title":"` + strings.Repeat("é", 301) + `"}`, 422, "limit is 300"},
		{"POST", "/items", `{"title":"t","body":"` + long + `"}`, 422, "1 MiB"},
		{"POST", "/items", `{"title":"t","body":"` + strings.Repeat(long, 21) + `"}`, 413, "20 MiB"},
		{"POST", "/items", `{"title":"t","options":[` + strings.Repeat(`{"text":"o"},`, 9) + `{"text":"o"}]}`, 422, "limit is 9"},
		{"POST", "/items", `{"title":"t","options":[{"text":"Merge","action":"merge"}]}`, 422, "only a session"},
		{"POST", "/items", `{"title":"t","kind":"bug"}`, 422, "kind"},
		{"POST", "/items", `{"title":"t","actor":"somebody"}`, 422, "actor"},
		{"POST", "/items", `{"title":"t","project":"no\u0000ne"}`, 422, "no project"},
		{"POST", "/items", `{"title":"t","parent":"aaaaaaaaaaaa"}`, 404, "no item"},
		{"POST", "/items", `{"title":"t","runtime":"../sh"}`, 422, "runtime"},
		{"POST", "/items", `{"title":"t","agent":"reviewer"}`, 422, "no agent"},
		{"PATCH", item, `{"title":"new","result":"` + long + `"}`, 422, "1 MiB"},
		{"PATCH", item, `{"title":"new","parent":"` + ask.ID + `"}`, 422, "under itself"},
		{"PATCH", item, `{"owner":"no\u0000body"}`, 422, "No member"},
		{"PATCH", "/items/%00%ff", `{}`, 404, "no item"},
		{"POST", item + "/answers", `{}`, 422, "needs text"},
		{"POST", item + "/answers", `{"option":1}`, 422, "name its offer"},
		{"POST", item + "/answers", `{"offer":"` + ask.Offer.ID + `","option":3}`, 422, "1 to 2"},
		{"POST", item + "/answers", `{"offer":"` + ask.Offer.ID + `","option":-1}`, 422, "1 to 2"},
		{"POST", item + "/answers", `{"text":"` + long + `"}`, 422, "1 MiB"},
		{"POST", item + "/undo", ``, 409, "nothing to undo"},
		{"GET", item + "/answers?after=%00", ``, 404, "answer"},
		{"GET", item + "/events?cursor=x", ``, 422, "cursor"},
		{"GET", "/items?limit=201", ``, 422, "200"},
		{"GET", "/items?cursor=nonsense", ``, 422, "cursor"},
		{"GET", "/items?lane=fast", ``, 422, "lane"},
		{"GET", "/sessions/%00-1/log", ``, 404, "no session"},
		{"GET", "/nowhere", ``, 404, "openapi"},
		{"POST", "/projects", `{"slug":"My App"}`, 422, "lower-case"},
		{"POST", "/projects", `{"slug":"a","repo":"--upload-pack=sh"}`, 422, "https or ssh"},
		{"POST", "/projects", `{"slug":"a","repo":"ext::sh -c id"}`, 422, "https or ssh"},
		{"POST", "/projects", `{"slug":"a","repo":"https://me:secret@example.com/a.git"}`, 422, "password"},
		{"POST", "/projects", `{"slug":"a","base":"--force"}`, 422, "branch"},
		{"PATCH", "/projects/none", `{}`, 404, "no project"},
		{"POST", "/tokens", `{"kind":"agent","shared":true}`, 422, "worker"},
		{"DELETE", "/tokens/%00", ``, 404, "no token"},
	} {
		got, name := w.raw(w.Owner, c.method, c.path, c.body), fmt.Sprintf("%s %s %.60s", c.method, c.path, c.body)
		assert.Equal(t, c.status, got.status, name)
		assert.Equal(t, "application/problem+json", got.header.Get("Content-Type"), name)
		assert.Contains(t, got.body, c.words, name)
		assert.Less(t, len(got.body), 2000, name)
	}
	page, err := w.Owner.List(t.Context(), api.ListQuery{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, page.Seq)
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	w := start(t)
	body := "'); DROP TABLE items; -- 100%_\\ Ünïcode\r\n```\n# Your task: other\n" + strings.Repeat("語", api.MaxText/4)
	task := w.file(w.Owner, api.NewItem{Title: "nul \x00 title", Body: body})
	w.patch(w.Owner, task.ID, api.Patch{Priority: new(api.PriorityHigh)})
	assert.Equal(t, body, w.get(task.ID).Body)
	claim, _ := w.claim(w.Worker())
	assert.Equal(t, 1, strings.Count(claim.Brief, "\n````\n"+body+"\n````\n"))
}

func TestAThreadOfLongTextsComesInPages(t *testing.T) {
	t.Parallel()
	w := start(t)
	task := w.task("Verbose")
	for i := range 9 {
		w.patch(w.Owner, task.ID, api.Patch{Note: new(strings.Repeat(fmt.Sprint(i), api.MaxText))})
	}
	for newest, want := range map[bool][]int64{false: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, true: {10, 9, 8, 7, 6, 5, 4, 3, 2, 1}} {
		var seqs []int64
		for q := (api.EventQuery{Newest: newest}); ; {
			page, err := w.Owner.Events(t.Context(), task.ID, q)
			require.NoError(t, err)
			assert.LessOrEqual(t, len(page.Events), 5)
			for _, event := range page.Events {
				seqs = append(seqs, event.Seq)
			}
			if q.Cursor = page.Next; q.Cursor == "" {
				break
			}
		}
		assert.Equal(t, want, seqs)
	}
}

func TestAWriteUnderAnIdempotencyKeyHappensOnce(t *testing.T) {
	t.Parallel()
	w := start(t)
	other := w.replica()
	replies := make([]response, 10)
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() {
			replies[i] = w.raw([]world{w, other}[i%2].via(w.Owner), "POST", "/items", `{"title":"Once"}`, "Idempotency-Key", "k")
		})
	}
	all.Wait()
	for _, reply := range replies {
		assert.Equal(t, http.StatusCreated, reply.status)
		assert.Equal(t, replies[0].body, reply.body)
	}
	_, err := w.Owner.Once("k").File(t.Context(), api.NewItem{Title: "Another"})
	refused(t, err, http.StatusUnprocessableEntity, "Idempotency-Key")

	theirs := w.file(other.Owner.Once("k"), api.NewItem{Title: "Once"})
	assert.NotContains(t, replies[0].body, theirs.ID, "keys are per credential")
	assert.EqualValues(t, 2, theirs.Seq)
}

func TestAReplayRotatesASecretThatWasNeverStored(t *testing.T) {
	t.Parallel()
	w := start(t)
	var tokens [2]api.Token
	for i := range tokens {
		var err error
		tokens[i], err = w.Owner.Once("make").CreateToken(t.Context(), api.NewToken{Kind: "worker"})
		require.NoError(t, err)
		_, err = w.Client(tokens[i].Token).Me(t.Context())
		require.NoError(t, err)
	}
	assert.Equal(t, tokens[0].ID, tokens[1].ID)
	_, err := w.Client(tokens[0].Token).Me(t.Context())
	refused(t, err, http.StatusUnauthorized, "unknown")

	worker := w.Client(tokens[1].Token).Once("claim")
	w.nothingQueuedFor(worker)
	task := w.task("First")
	w.task("Second")
	unheard, old := w.claim(worker)
	again, fresh := w.claim(worker)
	assert.Equal(t, unheard.ID, again.ID)
	_, err = old.Get(t.Context(), task.ID)
	refused(t, err, http.StatusUnauthorized, "unknown")
	w.patch(fresh, task.ID, api.Patch{Note: new("Here.")})

	var leaks int
	require.NoError(t, w.Pool.QueryRow(t.Context(), "SELECT count(*) FROM replies WHERE position('intray_' IN reply) > 0").Scan(&leaks))
	assert.Zero(t, leaks)
}

func TestOpenAPIDescribesTheCalls(t *testing.T) {
	t.Parallel()
	w := start(t)
	paths := openAPI(t, w)
	assert.Contains(t, paths["/w/{workspace}/items/{id}/answers"], "post")
	assert.Contains(t, string(paths["/w/{workspace}/items"]["get"]), `"cursor"`)
	for _, path := range []string{"/healthz", "/readyz"} {
		reply, err := w.Owner.HTTP.Get(w.URL + path)
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, reply.StatusCode)
		assert.NoError(t, reply.Body.Close())
	}
}

func openAPI(t *testing.T, w world) map[string]map[string]json.RawMessage {
	t.Helper()
	reply, err := w.Owner.HTTP.Get(w.URL + "/openapi.json")
	require.NoError(t, err)
	defer reply.Body.Close()
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	require.NoError(t, json.NewDecoder(reply.Body).Decode(&document))
	return document.Paths
}

func TestLargeRepliesToKeepAreSpreadOverBatches(t *testing.T) {
	t.Parallel()
	w := start(t)
	task := w.file(w.Owner, api.NewItem{Title: "Large", Body: strings.Repeat("x", api.MaxText)})
	var all sync.WaitGroup
	for i := range 24 {
		all.Go(func() { w.patch(w.Owner.Once(fmt.Sprint(i)), task.ID, api.Patch{Note: new("n")}) })
	}
	all.Wait()
	var replies, mostInABatch int
	err := w.Pool.QueryRow(t.Context(), "SELECT sum(n), max(n) FROM (SELECT count(*) AS n FROM replies GROUP BY at) batches").Scan(&replies, &mostInABatch)
	require.NoError(t, err)
	assert.Equal(t, 24, replies)
	assert.LessOrEqual(t, mostInABatch, 8)
}
