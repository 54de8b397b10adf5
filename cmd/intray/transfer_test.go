package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/review/reviewtest"
)

// must gives a call's reply, once it is told the test.
func must[Reply any](reply Reply, err error) func(*testing.T) Reply {
	return func(t *testing.T) Reply {
		t.Helper()
		require.NoError(t, err)
		return reply
	}
}

const (
	hookSecret  = "the-secret-of-a-hook-0123456789"
	agentSecret = "the-secret-of-an-agent"
)

// furnish gives a workspace some of everything, with nothing under way.
func furnish(t *testing.T, c *api.Client) {
	t.Helper()
	ctx := t.Context()
	must(c.CreateProject(ctx, api.Project{Slug: "site"}))(t)
	must(c.CreateAgent(ctx, api.Agent{Name: "reviewer", Instructions: "Look closely."}))(t)
	must(c.CreateWorkflow(ctx, "release", "steps: {first: {ask: Ship it}}"))(t)
	must(c.CreateSchedule(ctx, api.NewSchedule{Name: "yearly", Timing: api.Timing{When: "0 0 29 2 *"}, Agent: "reviewer"}))(t)
	must(c.CreateHook(ctx, api.NewHook{Name: "alerts", Secret: hookSecret}))(t)
	must(c.AddNote(ctx, api.NewNote{Title: "Deploys", Text: "Never on a Friday."}))(t)
	granted := api.Grants{Agents: []string{"reviewer"}}
	must(c.PutSkill(ctx, api.NewSkill{Archive: []byte("---\nname: style\ndescription: How we write.\n---\nPlainly.\n"), Grants: granted}))(t)
	must(c.PutSecret(ctx, "SHOP_KEY", api.NewSecret{Value: agentSecret, Grants: granted}))(t)
	connector := api.Connector{Name: "shop", URL: "https://shop.example.com/mcp", Headers: map[string]string{"Authorization": "${SHOP_KEY}"}, Tools: []string{"find"}}
	must(c.PutConnector(ctx, api.NewConnector{Connector: connector, Grants: granted}))(t)

	ask := must(c.File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "Which colour?", Options: []api.Option{{Text: "Red"}, {Text: "Blue"}}}))(t)
	must(c.Answer(ctx, ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 2}))(t)
	task := must(c.File(ctx, api.NewItem{Title: "Zebra crossing ✓", Body: "A tab\t, a line\r\n\\.\n\\N and \\", Runtime: "manual"}))(t)
	worker, claim := claimManual(t, c)
	require.NoError(t, worker.WriteLog(ctx, claim.ID, api.Log{Lines: []string{"painting"}}))
	reviewtest.New(t, reviewtest.Files{"road": "grey\n"}).Send(worker, claim.ID, reviewtest.Files{"road": "striped\n"})
	must(worker.Finish(ctx, claim.ID, api.Finish{Outcome: "done", Result: "Painted."}))(t)
	must(c.Comment(ctx, task.ID, api.NewComment{Text: "Thanks."}))(t)
	photo := strings.Repeat("\x00\xff\n\\.\n\t", 150_000) // in several chunks, no two alike
	must(c.Upload(ctx, task.ID, "photo.bin", strings.NewReader(photo), int64(len(photo))))(t)
	must(c.File(ctx, api.NewItem{Title: "Some day", Project: "site", Parent: task.ID, Start: api.StartLater}))(t)
}

func claimManual(t *testing.T, c *api.Client) (*api.Client, *api.Claim) {
	t.Helper()
	token := must(c.CreateToken(t.Context(), api.NewToken{Kind: "worker"}))(t)
	worker := &api.Client{URL: c.URL, Workspace: c.Workspace, Token: token.Token}
	return worker, must(worker.Claim(t.Context(), api.ClaimRequest{Runtimes: []string{"manual"}}))(t)
}

func get(t *testing.T, c *api.Client, path string) string {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, c.Endpoint()+path, nil))(t)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	body := string(must(io.ReadAll(reply.Body))(t))
	require.Equal(t, http.StatusOK, reply.StatusCode, "%s: %s", path, body)
	return body
}

// portrait is what the API says of a workspace, with each person's email in place of their id.
func portrait(t *testing.T, c *api.Client, more ...string) map[string]string {
	t.Helper()
	paths := append(strings.Fields("/items /items?q=zebra /counts /projects /agents /workflows /notes /decisions /skills /connectors /settings"), more...)
	for _, row := range must(c.List(t.Context(), api.ListQuery{}))(t).Items {
		for _, part := range []string{"", "/events", "/answers", "/sessions", "/files"} {
			paths = append(paths, "/items/"+row.ID+part)
		}
		for _, file := range must(c.Files(t.Context(), row.ID))(t) {
			paths = append(paths, "/files/"+file.ID)
		}
		for _, session := range must(c.Sessions(t.Context(), row.ID))(t) {
			paths = append(paths, "/sessions/"+session.ID+"/log")
		}
	}
	var people []string
	for _, member := range must(c.Members(t.Context()))(t).Members {
		people = append(people, member.ID, member.Email)
	}
	seen := map[string]string{}
	for _, path := range paths {
		seen[path] = strings.NewReplacer(people...).Replace(get(t, c, path))
	}
	return seen
}

// serveExternal starts a server on a database of the tests' own, and gives a client of its workspace shop.
func serveExternal(t *testing.T) (*machine, *api.Client) {
	t.Helper()
	m := newMachine(t).with("INTRAY_DATABASE_URL=" + dbtest.URL(t))
	token := m.run("admin", "token", "--email", "owner@example.com", "--workspace", "shop")
	server := m.serve()
	return m.with("INTRAY_URL="+server.URL, "INTRAY_TOKEN="+token), &api.Client{URL: server.URL, Workspace: "shop", Token: token}
}

func (m *machine) clientOf(url, email, workspace string) *api.Client {
	m.t.Helper()
	return &api.Client{URL: url, Workspace: workspace, Token: m.run("admin", "token", "--email", email, "--workspace", workspace, "--role", "viewer")}
}

func TestExportImportAndCompare(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	old, shop := serveExternal(t)
	furnish(t, shop)
	old.run("admin", "token", "--email", "member@example.com", "--workspace", "shop", "--role", "member")
	must(shop.PatchWorkflow(ctx, "release", "steps: {first: {ask: Ship it now}}"))(t) // the member keeps the earlier version
	want, file := portrait(t, shop), filepath.Join(old.home, old.run("export"))
	assert.EqualValues(t, 0o600, must(os.Stat(file))(t).Mode())
	assert.Contains(t, get(t, shop, "/audit"), "workspace.export")
	text := string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(file))(t))))(t)))(t))
	for _, table := range strings.Fields("notes note_versions decisions equipment grants agreed_versions checkpoint_chunks diff_files") {
		assert.True(t, regexp.MustCompile(`"table":"`+table+`".*\n\w`).MatchString(text), "the table %s has no rows", table)
	}
	for _, secret := range []string{hookSecret, agentSecret, shop.Token} {
		assert.False(t, strings.Contains(text, secret) || strings.Contains(text, fmt.Sprintf("%x", secret)), "the export holds %s", secret)
	}

	fresh, other := serveExternal(t)
	assert.Contains(t, fresh.refuse("import", file), "intray admin import "+file)
	assert.Contains(t, fresh.refuse("admin", "restore", file), "intray admin import "+file)
	importing := []string{"admin", "import", "--owner", "owner@example.com"}
	assert.Contains(t, fresh.refuse(append(importing, file)...), "member@example.com")
	importing = append(importing, "--members", "all")
	assert.Contains(t, fresh.refuse(append(importing, file)...), "--as")
	content, cut := must(os.ReadFile(file))(t), filepath.Join(t.TempDir(), "cut")
	require.NoError(t, os.WriteFile(cut, content[:len(content)-4], 0o600))
	assert.Contains(t, fresh.refuse(append(importing, cut, "--as", "copy")...), "cut short")

	for m, url := range map[*machine]string{fresh: other.URL, old: shop.URL} {
		m.pipe(string(content), append(importing, "-", "--as", "copy")...)
		copied := m.clientOf(url, "owner@example.com", "copy")
		assert.Equal(t, want, portrait(t, copied))
		assert.Equal(t, "member", must(m.clientOf(url, "member@example.com", "copy").Me(ctx))(t).Role)
		assert.True(t, must(copied.Schedule(ctx, "yearly"))(t).Paused)
		assert.False(t, must(copied.PatchSchedule(ctx, "yearly", api.SchedulePatch{Paused: new(false)}))(t).Paused)
		assert.Empty(t, must(copied.Secrets(ctx))(t))
		assert.Empty(t, must(copied.Workers(ctx))(t))

		hook := must(copied.Hooks(ctx))(t)[0]
		assert.Equal(t, http.StatusUnauthorized, deliver(t, hook.URL, hookSecret))
		assert.Equal(t, http.StatusUnauthorized, deliver(t, hook.URL, ""))
		assert.Less(t, deliver(t, hook.URL, must(copied.RotateHook(ctx, hook.ID, api.HookSecret{}))(t).Secret), 300)
	}
	assert.Equal(t, want, portrait(t, shop), "the original is untouched")
}

func TestAnImportedSessionWaitsToBeResumed(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	m := newMachine(t).with("INTRAY_DATABASE_URL=" + dbtest.URL(t))
	m.run("admin", "token", "--email", "owner@example.com", "--workspace", "shop")
	url := m.serve("--lease", "1s").URL
	shop := m.clientOf(url, "owner@example.com", "shop")
	task := must(shop.File(ctx, api.NewItem{Title: "Under way", Runtime: "manual"}))(t)
	_, first := claimManual(t, shop)
	var export bytes.Buffer
	require.NoError(t, shop.Export(ctx, func(r io.Reader) error {
		_, err := export.ReadFrom(r)
		return err
	}))
	m.pipe(export.String(), "admin", "import", "-", "--owner", "owner@example.com", "--as", "copy")

	copied := m.clientOf(url, "owner@example.com", "copy")
	_, err := (&api.Client{URL: url, Workspace: "copy", Token: first.Token}).Get(ctx, task.ID)
	require.Error(t, err)
	awaitRow(t, copied, func(row api.Row) bool { return row.Session == api.StateQueued })
	worker, claim := claimManual(t, copied)
	require.Nil(t, claim)
	require.NoError(t, copied.Pause(ctx, api.Pause{Paused: false}))
	claim = must(worker.Claim(ctx, api.ClaimRequest{Runtimes: []string{"manual"}, Wait: 30}))(t)
	require.NotNil(t, claim)
	assert.Equal(t, first.Epoch+1, claim.Epoch)
}

// deliver gives the status of a delivery to a generic hook.
func deliver(t *testing.T, url, secret string) int {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(`{"title": "Disk full"}`)))(t)
	request.Header.Set("Authorization", "Bearer "+secret)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}
