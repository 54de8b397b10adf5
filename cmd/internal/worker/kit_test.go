package worker_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

const (
	// connectorCommand is the command of the test binary that serves MCP on stdio.
	connectorCommand = "serve-connector"

	shedKey  = "sk_Zq81vLw0pXe7Tn4Rb9Yc"
	storeKey = "st_Hd52mKa6uJf3Wg8Qs1Vo"
)

var painter = api.Grants{Agents: []string{"painter"}}

func serveConnector() {
	server := mcp.NewServer(&mcp.Implementation{Name: "store"}, nil)
	for _, name := range []string{"count_tins", "sell_shed"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(os.Getpid(), " tins for ", os.Getenv("KEY"))}}}, nil, nil
		})
	}
	log.Print("opened with ", os.Getenv("KEY"))
	log.Fatal(server.Run(context.Background(), &mcp.StdioTransport{}))
}

// hire adds the agent "painter", who has the secret SHED_KEY.
func (s *scene) hire(runtime string) {
	_, err := s.person.CreateAgent(s.t.Context(), api.Agent{Name: "painter", Runtime: runtime})
	require.NoError(s.t, err)
	_, err = s.person.PutSecret(s.t.Context(), "SHED_KEY", api.NewSecret{Value: shedKey, Grants: painter})
	require.NoError(s.t, err)
}

// connect gives the painter a connector, to which the worker's owner agrees.
func (s *scene) connect(connector api.Connector) {
	_, err := s.person.PutConnector(s.t.Context(), api.NewConnector{Connector: connector, Grants: painter})
	require.NoError(s.t, err)
	s.config.AllowCommands = append(s.config.AllowCommands, connector.String())
}

// page gives one of the workspace's, as its owner sees it.
func (s *scene) page(path string) string {
	me, err := s.person.Me(s.t.Context())
	require.NoError(s.t, err)
	browser, err := auth.IssueBrowser(s.t.Context(), s.server.Pool, me.Person, "test")
	require.NoError(s.t, err)
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.server.URL+"/w/"+s.person.Workspace+path, nil)
	require.NoError(s.t, err)
	request.AddCookie(&http.Cookie{Name: auth.CookieName, Value: browser.Secret})
	return s.fetch(request)
}

func (s *scene) fetch(request *http.Request) string {
	reply, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	require.NoError(s.t, err)
	return string(body)
}

// assertNowhere looks through every table, and the worker's files apart from the agent's own.
func (s *scene) assertNowhere(value string) {
	s.t.Helper()
	rows, _ := s.server.Pool.Query(s.t.Context(), "select quote_ident(tablename) from pg_tables where schemaname = current_schema()")
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	require.NotEmpty(s.t, tables)
	for _, table := range tables {
		var found int
		query := "select count(*) from " + table + " t where strpos(t::text, $1) > 0 or strpos(t::text, $2) > 0"
		require.NoError(s.t, s.server.Pool.QueryRow(s.t.Context(), query, value, hex.EncodeToString([]byte(value))).Scan(&found))
		assert.Zero(s.t, found, "%s holds %s", table, value)
	}
	require.NoError(s.t, fs.WalkDir(os.DirFS(s.config.DataDir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if path == "checkouts" || path == "repos" || path == "artifacts" {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(filepath.Join(s.config.DataDir, path))
		assert.NotContains(s.t, string(content), value, path)
		return nil
	}))
}

func TestAgentUsesItsKitAndLeaksNoSecret(t *testing.T) {
	t.Parallel()
	for _, runtime := range []string{api.RuntimeClaude, api.RuntimeCodex} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, patience)
			model := modeltest.New(t,
				modeltest.ServerTool("store", "count_tins"),
				modeltest.Shell(`echo "key $SHED_KEY, store ${STORE_KEY-none} ${KEY-none}" | tee "$INTRAY_ARTIFACTS/$SHED_KEY.txt" leak.txt; echo $SHED_KEY | fold -w 12`),
				modeltest.Tool("ask", map[string]any{"title": "Is " + shedKey + " right?", "body": shedKey}),
				modeltest.Escalate("echo "+shedKey), modeltest.Say("The key is "+shedKey+"."))
			install := map[string]func(testing.TB) modeltest.Install{api.RuntimeClaude: model.Claude, api.RuntimeCodex: model.Codex}[runtime](t)
			s.config.Env, s.config.PassEnv = install.Env, install.PassEnv
			s.repository(map[string]string{"README.md": "A shed."})
			s.hire(runtime)
			_, err := s.person.PutSecret(t.Context(), "STORE_KEY", api.NewSecret{Value: storeKey})
			require.NoError(t, err)
			s.connect(api.Connector{Name: "store", Command: []string{s.intray().Path, connectorCommand}, Env: map[string]string{"KEY": "${STORE_KEY}"}, Tools: []string{"count_tins"}})
			s.connect(api.Connector{Name: "broken", Command: []string{"sh", "-c", "echo No licence >&2; exit 3"}, Tools: []string{"any"}})
			skill := api.SkillFile{Path: "SKILL.md", Content: []byte("---\nname: paint\ndescription: Lays on two coats.\n---\nStir first.\n")}
			_, err = s.person.PutSkill(t.Context(), api.NewSkill{Files: []api.SkillFile{skill}, Grants: painter})
			require.NoError(t, err)
			stop := s.start()

			task := s.file(api.NewItem{Project: "app", Agent: "painter", Runtime: runtime})
			request := s.rows("outside the sandbox")[0]
			assert.Equal(t, "echo [secret:SHED_KEY]", request.Permission.Action)
			s.answer(request.ID, api.NewAnswer{Offer: request.Offer.ID, Option: 1})
			session := s.ends(task, 1, api.StateDone)

			requests := model.Requests()
			assert.Contains(t, requests[0].Body, "Lays on two coats.")
			assert.Contains(t, requests[0].Body, "broken didn't start")
			assert.Contains(t, requests[1].ToolResult(), "tins for [secret:STORE_KEY]")
			assert.Contains(t, requests[2].ToolResult(), "key "+shedKey+", store none none")
			before, _, _ := strings.Cut(requests[1].ToolResult(), " tins for")
			assert.Empty(t, state(before[strings.LastIndexAny(before, "\n\" ")+1:]), "the connector has ended")
			assert.Equal(t, "Is [secret:SHED_KEY] right?", s.question(task).Title)
			assert.Contains(t, s.get(task).Result, "The file leak.txt holds the secret SHED_KEY")
			assert.Contains(t, s.get(task).Result, "The key is [secret:SHED_KEY].")
			s.awaitLog(session.ID, "The connector broken didn't start, so the agent goes on without it: its command ended (exit status 3). No licence")
			s.awaitLog(session.ID, "The key is [secret:SHED_KEY].")
			pages := s.page("/items/"+task) + s.page("/sessions/"+session.ID+"/log")
			assert.Contains(t, pages, "[secret:SHED_KEY]")
			assert.NotContains(t, pages, shedKey)
			files, err := s.person.Files(t.Context(), task)
			require.NoError(t, err)
			assert.Len(t, files, 1)
			_, err = s.person.TaskCheckpoint(t.Context(), task)
			require.Error(t, err)
			assert.FileExists(t, filepath.Join(s.checkout(task), "leak.txt"))

			require.NoError(t, s.person.RemoveFromKit(t.Context(), api.KitSkill, "paint"))
			model.Then(modeltest.Say("Done."))
			s.ends(s.file(api.NewItem{Agent: "painter", Runtime: runtime}), 1, api.StateDone)
			assert.NotContains(t, model.Requests()[len(requests)].Body, "two coats")
			stop()
			assert.Empty(t, s.files("skills/*"))
			for _, part := range []string{shedKey[:12], shedKey[12:], storeKey} {
				s.assertNowhere(part)
			}
		})
	}
}

func TestCommandUsesItsKitAndItsPullRequestHasNoSecret(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	forge := s.withForge("glab")
	s.project(api.Project{Repo: forge.address, Land: api.LandPullRequest})
	s.hire("script")
	s.connect(api.Connector{Name: "store", Command: []string{s.intray().Path, connectorCommand}, Tools: []string{"count_tins"}})
	_, err := s.person.PutSkill(t.Context(), api.NewSkill{Archive: []byte("---\nname: paint\ndescription: Paints.\n---\nStir first."), Grants: painter})
	require.NoError(t, err)
	s.script(`note token "$INTRAY_TOKEN"; note connectors "$INTRAY_CONNECTORS"; await called
echo coat >paint; echo "$(tail -1 "$INTRAY_SKILLS/paint/SKILL.md") The key is $SHED_KEY."`)
	s.start()
	task := s.file(api.NewItem{Project: "app", Agent: "painter"})

	url := gjson.Get(s.awaitNote("connectors"), "store").Str
	call := func(tool string) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url,
			strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "`+tool+`"}}`))
		require.NoError(t, err)
		request.Header = http.Header{
			"Authorization": {"Bearer " + s.awaitNote("token")}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		return s.fetch(request)
	}
	assert.Contains(t, call("count_tins"), " tins for ")
	assert.Contains(t, call("sell_shed"), "unknown tool")
	s.note("called")
	s.ends(task, 1, api.StateDone)
	assert.Contains(t, forge.now().body, "> Stir first. The key is [secret:SHED_KEY].")
}

func TestCommittedSecretHoldsBackTheWorkUntilItIsTakenOut(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.repository(map[string]string{"old.conf": "key=" + shedKey + "\n"})
	s.hire("script")
	s.script(`
case $(cat "$notes/turn" 2>/dev/null) in
"") echo green >paint; echo $SHED_KEY >leak; git add .; git commit -qm Paint; git rm -q leak; git commit -qm Tidy; offer; note turn 2 ;;
2) echo "key ${SHED_KEY-gone}"; note turn 3 ;;
3) git reset -q --soft HEAD~2; git commit -qm "Paint with $SHED_KEY"; note turn 4 ;;
4) git rm -q old.conf; git commit -q --amend -m Paint; echo Clean. ;;
esac`)
	s.start()
	task := s.file(api.NewItem{Project: "app", Agent: "painter"})
	turn := func(nth int, agents ...string) string {
		_, err := s.person.SetGrants(t.Context(), api.KitSecret, "SHED_KEY", api.Grants{Agents: append([]string{}, agents...)})
		require.NoError(t, err)
		s.answer(task, api.NewAnswer{Text: "Go on."})
		s.ends(task, nth, api.StateDone)
		return s.get(task).Result
	}

	s.ends(task, 1, api.StateDone)
	assert.Contains(t, s.get(task).Result, "The file leak holds the secret SHED_KEY")
	assert.Regexp(t, `(?s)holds the secret SHED_KEY.*key gone`, turn(2))
	assert.Contains(t, turn(3, "painter"), "A commit's message holds the secret SHED_KEY")
	_, err := s.person.TaskCheckpoint(t.Context(), task)
	require.Error(t, err)
	assert.Equal(t, "Clean.", turn(4, "painter"))

	diff, err := s.person.Diff(t.Context(), task, api.DiffQuery{Path: "old.conf"})
	require.NoError(t, err)
	assert.Contains(t, diff.Files[0].Patch, "-key=[secret:SHED_KEY]")
	var bundle bytes.Buffer
	require.NoError(t, s.person.DownloadCheckpoint(t.Context(), task, &bundle))
	write(t, filepath.Join(s.notes, "bundle"), bundle.String())
	history := s.sh(s.checkout(task), "git fetch -q "+s.notes+"/bundle checkpoint; git log -1 -p --diff-filter=A FETCH_HEAD")
	assert.Contains(t, history, "+green")
	assert.NotContains(t, history, shedKey)
	s.assertNowhere(shedKey)
}
