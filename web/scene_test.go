package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"testing"
	"time"

	"github.com/chromedp/cdproto/animation"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/browsertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const (
	home     = "/w/" + servertest.Workspace
	selected = browsertest.Selected
)

// scene is a server with its pages, an outside agent and a worker.
type scene struct {
	*servertest.Server
	t             *testing.T
	proxy         *proxy
	agent, worker *api.Client
}

func start(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	between := &proxy{}
	srv := servertest.Start(t, servertest.Options{Lease: time.Hour, Mount: func(srv *server.Server) {
		srv.Echo.Pre(between.pass)
		web.Mount(srv)
	}})
	return scene{srv, t, between, srv.Agent(), srv.Worker()}
}

func (s scene) link() string { return s.URL + "/signin/" + s.Link(servertest.OwnerEmail) }

// browse opens the inbox in a browser, as the owner.
func (s scene) browse() *browsertest.Tab {
	s.t.Helper()
	return s.browseAs(servertest.OwnerEmail)
}

func animate(tab *browsertest.Tab, speed float64) {
	tab.Do(browsertest.Command(animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: speed}))
}

func (s scene) show(tab *browsertest.Tab, path string) {
	s.t.Helper()
	tab.Visit(s.URL + home + path)
	tab.Live()
}

type fetched struct {
	status int
	header http.Header
	body   string
}

// fetcher signs the owner in without a browser, and gives a way to get pages.
func (s scene) fetcher() func(path string) fetched {
	s.t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	client := &http.Client{Jar: jar}
	response, err := client.PostForm(s.link(), nil)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return func(path string) fetched {
		response, err := client.Get(s.URL + path)
		require.NoError(s.t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(s.t, err)
		return fetched{response.StatusCode, response.Header, string(body)}
	}
}

func (s scene) file(by *api.Client, in api.NewItem) api.Item {
	s.t.Helper()
	filed, err := by.File(s.t.Context(), in)
	require.NoError(s.t, err)
	return filed.Item
}

func (s scene) patch(by *api.Client, id string, in api.Patch) {
	s.t.Helper()
	patched, err := by.Patch(s.t.Context(), id, in)
	require.NoError(s.t, err)
	require.Empty(s.t, patched.Refused)
}

// ask files a question with two options. The inbox lists the newest first.
func (s scene) ask(title string) api.Item {
	s.t.Helper()
	return s.file(s.agent, api.NewItem{Kind: api.KindQuestion, Title: title, Body: "It is ready.\n\n## Options\n1. Ship it (recommended)\n2. Hold it"})
}

// claim starts the next queued session, and gives a client with its token.
func (s scene) claim() (*api.Claim, *api.Client) {
	s.t.Helper()
	claim, err := s.worker.Claim(s.t.Context(), api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Wait: 60})
	require.NoError(s.t, err)
	require.NotNil(s.t, claim)
	return claim, s.Client(claim.Token)
}

func (s scene) finish(claim *api.Claim, outcome api.State, result string) {
	s.t.Helper()
	_, err := s.worker.Finish(s.t.Context(), claim.ID, api.Finish{Outcome: outcome, Result: result})
	require.NoError(s.t, err)
}

func (s scene) log(claim *api.Claim, offset int, lines ...string) {
	s.t.Helper()
	require.NoError(s.t, s.worker.WriteLog(s.t.Context(), claim.ID, api.Log{Offset: offset, Lines: lines}))
}

// answers gives the text of each answer that stands, held or not.
func (s scene) answers(id string) []string {
	s.t.Helper()
	thread, err := s.Owner.Events(s.t.Context(), id, api.EventQuery{})
	require.NoError(s.t, err)
	var texts []string
	for _, event := range thread.Events {
		if event.Type == api.EventAnswered && event.Answer.Receipt != api.ReceiptWithdrawn {
			texts = append(texts, event.Answer.Text)
		}
	}
	return texts
}

func (s scene) rows(lane api.Lane) []api.Row {
	s.t.Helper()
	page, err := s.Owner.List(s.t.Context(), api.ListQuery{Lane: lane})
	require.NoError(s.t, err)
	return page.Items
}

func (s scene) item(id string) api.Item {
	s.t.Helper()
	item, err := s.Owner.Get(s.t.Context(), id)
	require.NoError(s.t, err)
	return item
}

// browseAs opens the inbox in a browser of its own, as somebody who is enrolled.
func (s scene) browseAs(email string) *browsertest.Tab {
	s.t.Helper()
	tab := browsertest.Open(s.t)
	tab.SignIn(s.URL + "/signin/" + s.Link(email))
	animate(tab, 0) // so that a toast outlasts a slow test
	return tab
}

// command runs the palette's first match for some words.
func command(tab *browsertest.Tab, words string) {
	tab.Chord('k')
	tab.Press(words + browsertest.Enter)
}

func shownTitles(tab *browsertest.Tab) []string {
	return browsertest.Eval[[]string](tab, `[...document.querySelectorAll(".row:not([hidden]) .title")].map(e => e.textContent)`)
}
