package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

func TestAnItemIsManagedFromATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--no-worker")
	require.NoError(t, os.WriteFile(filepath.Join(m.home, "crash.log"), []byte("\x00\x1b\r\n"), 0o600))
	id := m.run("add", "--attach", "crash.log", "Find the crash")
	item := func(args ...string) api.Item { return runJSON[api.Item](m, args...) }

	edited := runJSON[api.Item](m.with("INTRAY_TITLE=Other", "INTRAY_PLAN=maybe", "INTRAY_EDIT_MODEL=large"), "edit", id[:5], "--priority", "high")
	assert.Equal(t, []any{"Find the crash", "large", api.PriorityHigh, api.LaneWorking}, []any{edited.Title, edited.Model, edited.Priority, edited.Lane})
	_, stderr, err := m.with("INTRAY_LANE=working").try("", "ls")
	require.NoError(t, err)
	assert.Equal(t, "intray: --lane is set by INTRAY_LANE.\n", stderr)

	assert.Equal(t, api.LaneInbox, item("stop", "https://elsewhere.invalid/w/main/items/"+id+"?lane=inbox").Lane)
	assert.Empty(t, item("assign", id, "team").Owner)
	assert.NotEmpty(t, item("assign", id, "me").Owner)
	m.run("snooze", id, "2h")
	assert.Empty(t, m.run("ls", "--mine"))
	m.run("dismiss", id)
	assert.Contains(t, m.run("ls", "--mine"), id)
	assert.Equal(t, api.LaneDone, item("close", id).Lane)
	assert.Equal(t, api.LaneInbox, item("undo", id).Lane)
	m.run("close", id)
	assert.Equal(t, api.LaneInbox, item("reopen", id).Lane)
	assert.Equal(t, api.LaneLater, item("edit", id, "--at", "tomorrow 9").Lane)
	assert.Equal(t, api.LaneWorking, item("retry", id).Lane)

	m.pipe("The key is hunter2-hunter2.", "comment", id)
	assert.Eventually(t, func() bool {
		found, _, _ := m.try("", "search", "hunter2")
		return strings.Contains(found, id)
	}, patience, patience/1000)
	assert.Contains(t, m.pipe("hunter2-hunter2\n", "redact"), "items 1")
	assert.NotContains(t, m.run("show", id), "hunter2")

	assert.Equal(t, "\x00\x1b\r", m.run("file", "get", id, "crash.log", "-o", "-"))
	assert.Contains(t, m.refuse("file", "get", id, "crash.log"), "exists")
	assert.FileExists(t, filepath.Join(m.home, m.run("file", "get", id, "crash.log", "-o", "copy")))
	m.run("file", "rm", id, "crash.log")
	assert.Empty(t, m.run("file", "ls", id))

	assert.Contains(t, m.run("api", "patch", "items/"+id, `{"title": "Renamed"}`), `"title": "Renamed"`)
	assert.Contains(t, m.run("api", "GET", "/api/v1/me"), `"workspace": "main"`)
	assert.Contains(t, m.run("status"), server.URL)
	assert.Equal(t, id, m.with("COMP_LINE=intray show "+id[:2]).run())
	assert.Equal(t, "--follow", m.with("COMP_LINE=intray logs --fo").run())

	closed, pipe, err := os.Pipe()
	require.NoError(t, err)
	closed.Close()
	defer pipe.Close()
	var complaint strings.Builder
	show := m.command(t.Context(), "show", id)
	show.Stdout, show.Stderr = pipe, &complaint
	_ = show.Run() // SIGPIPE, unless a child of another test holds the pipe for a moment
	assert.Empty(t, complaint.String())
}

func TestAWorkspaceIsManagedFromATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--command", "echo="+m.script("echo Done."))

	m.run("project", "add", "one")
	m.run("project", "add", "two", "--check", "make test", "--copy", ".env,key", "--autonomous")
	m.run("project", "two", "--rank", "1")
	m.with("INTRAY_RUNTIME=codex").run("project", "one", "--archive")
	assert.Equal(t, "two  1  active    -\none  2  archived  -", m.run("project", "ls"))
	assert.NotContains(t, m.run("project", "show", "one"), "codex")
	assert.Regexp(t, `autonomous +yes\ncheck +make test\ncopy +.env,key`, m.run("project", "two"))

	m.run("run", "-", "Warm up", "--runtime", "echo")
	worker := func() api.Worker { return runJSON[api.Workers](m, "workers").Workers[0] }
	m.run("workers", "drain", worker().Name)
	assert.Equal(t, api.WorkerDraining, worker().Mode)
	_, agree, _ := strings.Cut(m.run("workers", "consent", worker().ID, "two"), "To agree: intray ")
	assert.Empty(t, worker().Consents)
	m.run(strings.Fields(agree)...)
	assert.Len(t, worker().Consents, 1)
	m.run("fleet", "pause", "two")
	m.run("fleet", "cap", "day", "--cost", "5")
	m.run("fleet", "cap", "day", "--sessions", "9", "--minutes", "0", "--tokens", "0")
	assert.Regexp(t, `^paused +two\ntask cap .+\nday cap +9 sessions, \$5\.00$`, m.run("fleet"))
	assert.Regexp(t, `^\S+  -  1  `, m.run("fleet", "usage"))

	invitation := runJSON[api.Invitation](m.with("INTRAY_ROLE=owner"), "invitation", "add", "guest@example.com")
	assert.Equal(t, "member", invitation.Role)
	m.run("invitation", "rm", invitation.ID)
	assert.Empty(t, m.run("invitation", "ls"))
	guest := m.with("INTRAY_TOKEN=" + m.run("admin", "token", "--email", "guest@example.com", "--workspace", "main", "--role", "member"))
	m.run("member", "set", "Guest@example.com", "viewer")
	guest.refuse("add", "Not allowed")
	m.run("member", "rm", "guest@example.com")
	guest.refuse("ls")

	token := runJSON[api.Token](m, "token", "add", "--kind", "agent", "\x1b[2Jbot")
	assert.NotContains(t, m.run("token", "ls"), "\x1b")
	assert.Equal(t, "{}", m.run("token", "rm", token.ID, "--json"))
	assert.Contains(t, m.run("audit", "--limit", "1"), "token.revoke")
	assert.Regexp(t, `escalate +90m\nadvice-off +dash,list`, m.run("settings", "--escalate", "1h30m", "--advice-off", "dash,list"))
	m.with("TZ=Europe/Paris").run("notify", "quiet", "22:00", "7:30")
	assert.Equal(t, "22:00 07:30 Europe/Paris", m.run("notify", "quiet"))
	m.run("notify", "digests", "17:00", "9:00", "--zone", "UTC")
	assert.Equal(t, "09:00 17:00 UTC", m.run("notify", "digests"))

	m.run("workspace", "add", "side")
	assert.Contains(t, m.refuse("workspace", "use", "side"), "intray login --workspace side")
	me, err := m.owner().Me(t.Context())
	require.NoError(t, err)
	side := datadir.Login{URL: server.URL, Workspace: "side", Token: m.run("admin", "token", "--email", me.Name, "--workspace", "side")}
	require.NoError(t, datadir.SaveLogins(m.dataDir(), datadir.Logins{}.With(side)))
	assert.Empty(t, m.run("project", "ls"))
	m.run("workspace", "use", "main")
	assert.NotEmpty(t, m.run("project", "ls"))
	assert.Empty(t, m.run("project", "ls", "--workspace", "side"))
	m.run("workspace", "use", "side")
	assert.Regexp(t, `side +owner +current`, m.run("workspace", "ls"))
	m.run("workspace", "set", "--archive")
	m.run("workspace", "purge", "side")
	m.run("workspace", "use", "main")
	assert.NotContains(t, m.run("workspace", "ls"), "side")
}

func TestAWriteWhoseReplyIsLostLandsOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	address, err := url.Parse(m.serve("--no-worker").URL)
	require.NoError(t, err)
	server := httputil.NewSingleHostReverseProxy(address)
	var posts atomic.Int64
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || posts.Add(1) > 2 {
			server.ServeHTTP(w, r)
			return
		}
		server.ServeHTTP(httptest.NewRecorder(), r)
		if posts.Load() == 1 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer flaky.Close()

	id := m.with("INTRAY_URL="+flaky.URL, "INTRAY_TOKEN="+m.owner().Token).run("add", "Once")
	assert.EqualValues(t, 3, posts.Load())
	items := runJSON[api.Page](m, "ls", "--lane", "all").Items
	require.Len(t, items, 1)
	assert.Equal(t, id, items[0].ID)
}
