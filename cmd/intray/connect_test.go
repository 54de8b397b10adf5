package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

// wiretap stands before a server, and passes on each hook's report once the server has it.
type wiretap struct {
	*httptest.Server
	t       *testing.T
	reports chan string
	hang    atomic.Bool // reports get no reply
}

func tap(t *testing.T, server string) *wiretap {
	t.Helper()
	target, err := url.Parse(server)
	require.NoError(t, err)
	w, proxy := &wiretap{t: t, reports: make(chan string, 100)}, httputil.NewSingleHostReverseProxy(target)
	w.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/terminals") {
			proxy.ServeHTTP(out, r)
			return
		}
		report, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(report)); w.hang.Load() {
			w.reports <- string(report)
			<-t.Context().Done()
			return
		}
		proxy.ServeHTTP(out, r)
		w.reports <- string(report)
	}))
	t.Cleanup(w.Close)
	return w
}

func (w *wiretap) next() string {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	select {
	case report := <-w.reports:
		return report
	case <-ctx.Done():
		require.FailNow(w.t, "no report came")
		return ""
	}
}

// tree gives the mode and the content of everything under a directory.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path) // a directory has none
			found[path] = fmt.Sprint(info.Mode(), " ", string(content))
		}
		return err
	}))
	return found
}

func TestAPersonsOwnCLIFilesAnItemAndIsObserved(t *testing.T) {
	t.Parallel()
	for runtime, c := range map[string]struct {
		install func(*modeltest.Model, testing.TB) modeltest.Install
		skill   string // as it is listed for the model
		args    []string
	}{
		"claude": {(*modeltest.Model).Claude, "intray: Reach the team", []string{"--allowedTools=mcp__intray", "--permission-mode=manual", "--print"}},
		// The flag stands for the person's review of the hooks, which needs a terminal.
		"codex": {(*modeltest.Model).Codex, "intray/SKILL.md", []string{"exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"}},
	} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			server := servertest.Start(t, servertest.Options{})
			wire, reached, release := tap(t, server.URL), make(chan struct{}), make(chan struct{})
			model := modeltest.New(t,
				modeltest.Pause(reached, release, modeltest.Tool("ask", map[string]any{"title": "Which store?"})),
				func(r modeltest.Request) modeltest.Reply {
					id := gjson.Get(r.ToolResult()[max(strings.Index(r.ToolResult(), "{"), 0):], "id").Str
					_, err := server.Owner.Answer(t.Context(), id, api.NewAnswer{Text: "SQLite, please"})
					assert.NoError(t, err, r.ToolResult())
					return modeltest.Tool("wait_for_answer", map[string]any{"id": id})(r)
				})
			want := []string{"working", "working", "finished", "finished, ended"}
			if runtime == api.RuntimeClaude { // codex exec never asks for a permission
				model.Then(modeltest.Shell("touch store.db"))
				want = slices.Insert(want, 2, "waiting")
			}
			model.Then(modeltest.Say("The team chose SQLite."))
			install := c.install(model, t)
			laptop := newMachine(t).with(install.Env...)
			person := laptop.with("INTRAY_URL="+wire.URL, "INTRAY_TOKEN="+server.Owner.Token)
			assert.Contains(t, person.run("connect", runtime, "--observe"), "is connected to acme")

			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			var output bytes.Buffer
			cli := exec.CommandContext(ctx, install.Path, append(c.args, "A private prompt")...)
			cli.Env, cli.Dir, cli.Stdout, cli.Stderr = laptop.env, filepath.Join(t.TempDir(), "the shop"), &output, &output
			require.NoError(t, os.Mkdir(cli.Dir, 0o700))
			require.NoError(t, cli.Start())

			first := wire.next()
			id := gjson.Get(first, "id").Str
			assert.JSONEq(t, fmt.Sprintf(`{"id": %q, "runtime": %q, "folder": "the shop", "state": "working", "at": %s}`,
				id, runtime, gjson.Get(first, "at").Raw), first)
			assert.Regexp(t, `^working +the shop .*\n +`+runtime+` (--)?resume `+id+`$`, person.run("terminals"))
			close(release)
			require.NoError(t, cli.Wait(), &output)

			rest := make([]api.TerminalReport, len(want))
			for i := range rest {
				require.NoError(t, json.Unmarshal([]byte(wire.next()), &rest[i]))
			}
			slices.SortFunc(rest, func(a, b api.TerminalReport) int { return a.At.Compare(b.At) })
			var states []string
			for _, report := range rest {
				states = append(states, string(report.State)+map[bool]string{true: ", ended"}[report.Ended])
			}
			assert.Equal(t, want, states)
			assert.Empty(t, person.run("terminals"))

			requests := model.Requests()
			assert.Equal(t, id, requests[0].Conversation)
			assert.Contains(t, requests[0].Body, c.skill)
			assert.Contains(t, requests[0].Body, "mcp__intray", "the tools")
			assert.Contains(t, requests[2].ToolResult(), "SQLite, please")

			// A worker on the same account acts as its session, and is not observed.
			model.Then(modeltest.Tool("update_item", map[string]any{"note": "Under way."}), modeltest.Say("Done."))
			var flags []string
			for _, name := range install.PassEnv {
				flags = append(flags, "--pass-env", name)
			}
			task := person.run("add", "--runtime", runtime, "Tidy up")
			worker := laptop.worker(server.Owner, flags...)
			assert.Equal(t, "Under way.", awaitLane(t, server.Owner, task, api.LaneInbox).Note)
			worker.interrupt()
			assert.Empty(t, wire.reports)

			assert.Contains(t, laptop.run("disconnect", runtime), "Disconnected")
		})
	}
}

func TestAPersonsOwnCLISearchesMemoryAndDelegates(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, servertest.Options{})
	model := modeltest.New(t,
		modeltest.Tool("search_memory", map[string]any{"q": "deploy"}),
		modeltest.Tool("list_agents", nil),
		modeltest.Tool("create_item", map[string]any{"title": "Write the notes", "agent": "scribe"}),
		modeltest.Say("Handed over."))
	install := model.Claude(t)
	laptop := newMachine(t).with(install.Env...)
	person := laptop.with("INTRAY_URL="+server.URL, "INTRAY_TOKEN="+server.Owner.Token)
	person.run("note", "add", "We deploy on Tuesdays", "--text", "Never on a Friday.")
	person.run("agent", "add", "scribe", "--instructions", "Keep it short.")
	person.run("connect", "claude")

	cli := exec.CommandContext(t.Context(), install.Path, "--allowedTools=mcp__intray", "--print", "Get the notes written")
	cli.Env, cli.Dir = laptop.env, t.TempDir()
	output, err := cli.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, model.Requests()[1].ToolResult(), "Never on a Friday.")
	assert.Contains(t, model.Requests()[2].ToolResult(), "scribe")

	proposal := awaitRow(t, server.Owner, func(row api.Row) bool { return row.Lane == api.LaneInbox })
	_, err = server.Owner.Answer(t.Context(), proposal.ID, api.NewAnswer{Offer: proposal.Offer.ID, Option: 1})
	require.NoError(t, err)
	claim, err := server.Worker().Claim(t.Context(), api.ClaimRequest{})
	require.NoError(t, err)
	require.NotNil(t, claim)
	assert.Contains(t, claim.Brief, "Keep it short.")
}

func TestConnectingIsUndoneExactlyAndItsHookIsHarmless(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, servertest.Options{})
	wire, laptop := tap(t, server.URL), newMachine(t)
	laptop = laptop.with("CODEX_HOME="+filepath.Join(laptop.home, "other", "codex"), "XDG_DATA_HOME="+filepath.Join(laptop.home, "it's $mine"))
	person := laptop.with("INTRAY_URL="+wire.URL, "INTRAY_TOKEN="+server.Owner.Token)
	agents := func() []api.TokenRow {
		all, err := server.Owner.Tokens(t.Context())
		require.NoError(t, err)
		return slices.DeleteFunc(all.Tokens, func(token api.TokenRow) bool { return token.Kind != "agent" })
	}

	own := filepath.Join(laptop.home, ".claude.json")
	require.NoError(t, os.WriteFile(own, []byte(`{"theme": "dark"`), 0o600))
	before := tree(t, laptop.home)
	assert.Contains(t, person.refuse("connect", "claude"), ".claude.json: it is not JSON")
	assert.Equal(t, before, tree(t, laptop.home))
	assert.Empty(t, agents())

	require.NoError(t, os.WriteFile(own, []byte(`{"theme": "dark"}`), 0o600))
	before = tree(t, laptop.home)
	person.run("connect", "codex", "--observe")
	person.run("connect", "claude", "--observe")
	connected := tree(t, laptop.home)
	assert.Contains(t, connected, filepath.Join(laptop.home, "other", "codex", "config.toml"))
	for path, content := range connected {
		assert.NotContains(t, content, server.Owner.Token, path)
		if strings.Contains(content, "Bearer ") || strings.Contains(content, `"token"`) {
			assert.Regexp(t, `^-rw------- `, content, path)
		}
	}
	assert.Contains(t, person.run("connect", "claude", "--observe"), "Nothing was changed")
	assert.Equal(t, connected, tree(t, laptop.home))
	require.Len(t, agents(), 2)
	assert.Contains(t, person.with("INTRAY_URL="+server.URL).refuse("connect", "claude"), "run intray disconnect claude first")

	settings := connected[filepath.Join(laptop.home, ".claude", "settings.json")]
	command := gjson.Get(settings, "hooks.PermissionRequest.0.hooks.0.command").Str
	hook := func(m *machine, command, event string) {
		cmd := exec.Command("sh", "-c", command)
		cmd.Env, cmd.Stdin = m.env, strings.NewReader(event)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err)
		assert.Empty(t, output)
	}
	event := func(id string) string {
		return `{"tool_input": "` + strings.Repeat("x", 1<<20) + `", "cwd": "/shop", "session_id": "` + id + `"}`
	}
	hook(laptop, command, "not JSON")
	program := regexp.MustCompile(` waiting (.*) >`).FindStringSubmatch(command)[1]
	hook(laptop, strings.Replace(command, program, "/moved/intray", 1), event("moved"))
	hook(laptop.with("INTRAY_ARTIFACTS=/artifacts"), command, event("of-a-worker"))
	hook(laptop, command, event("own"))
	assert.Contains(t, wire.next(), `"own"`)
	assert.Regexp(t, `^waiting +shop `, person.run("terminals"))

	// The hook returns before its program has started, and that report is then older than the next.
	gate := filepath.Join(t.TempDir(), "gate")
	slow := filepath.Join(t.TempDir(), "slow")
	hook(laptop, "cat >"+slow+" && chmod +x "+slow+" && mkfifo "+gate, "#!/bin/sh\ncat "+gate+"; exec "+program+` "$@"`)
	hook(laptop, strings.Replace(command, program, slow, 1), event("own"))
	hook(laptop, strings.Replace(command, " waiting ", " working ", 1), event("own"))
	assert.Contains(t, wire.next(), `"working"`)
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	assert.Contains(t, wire.next(), `"waiting"`)
	assert.Regexp(t, `^working +shop `, person.run("terminals"))

	require.NoError(t, server.Owner.RevokeToken(t.Context(), agents()[0].ID))
	hook(laptop, command, event("revoked"))
	assert.Contains(t, wire.next(), `"revoked"`)
	assert.Contains(t, person.run("connect", "claude", "--observe"), "is connected", "with a new token")
	require.Len(t, agents(), 2)

	wire.hang.Store(true)
	hook(laptop, command, event("unanswered"))
	assert.Contains(t, wire.next(), `"unanswered"`)

	laptop.run("disconnect")
	assert.Equal(t, before, tree(t, laptop.home))
	assert.Empty(t, agents())
	assert.Equal(t, "Nothing is connected.", laptop.run("disconnect"))
}
