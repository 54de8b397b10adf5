package worker_test

import (
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

func (s *scene) patchProject(patch api.ProjectPatch) {
	s.t.Helper()
	_, err := s.person.PatchProject(s.t.Context(), "app", patch)
	require.NoError(s.t, err)
}

func (s *scene) keepFile(name, content string) {
	write(s.t, filepath.Join(s.config.DataDir, "files", s.person.Workspace, "app", name), content)
}

func TestNewAndRestoredCheckoutsAreSetUpAndKeepTheirSecrets(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	remote := s.bare(map[string]string{".gitignore": "built\n"})
	s.config.Env = append(s.config.Env, "SECRET=hush")
	s.project(api.Project{Repo: remote, Setup: `echo "$(cat conf/.env)$SECRET$INTRAY_TOKEN" >>built`, Copy: []string{"conf/.env"}})
	s.keepFile("conf/.env", "first")
	s.script(`echo '!.env' >conf/.gitignore; git add -f conf/.env; cat built`)
	stop := s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.ends(task, 1, api.StateDone)
	s.answer(task, api.NewAnswer{Text: "Again."})
	s.ends(task, 2, api.StateDone)
	assert.Equal(t, "first", s.get(task).Result)
	files, err := s.byHand(task, `git clone -q `+remote+` .; git fetch -q "$bundle" checkpoint; git ls-tree -r --name-only FETCH_HEAD`)
	require.NoError(t, err, files)
	assert.Equal(t, ".gitignore\nconf/.gitignore\n", files)
	saved := s.checkpoint(task, "")
	stop()

	other := s.elsewhere()
	other.keepFile("conf/.env", "second")
	other.script(`git add -f conf/.env; git commit -qm Leak; git rm -q --cached conf/.env; git commit -qm Tidy; offer; cat built`)
	other.start()
	s.answer(task, api.NewAnswer{Text: "Once more."})
	s.ends(task, 3, api.StateDone)

	assert.Regexp(t, `(?s)must not leave the worker \(conf/.env\).*\nsecond$`, s.get(task).Result)
	assert.Equal(t, saved.Commit, s.checkpoint(task, "").Commit)
}

func TestCommandsRunOnlyInTheWordsThatWereAgreedTo(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.project(api.Project{Repo: s.bare(shed), Setup: "echo one >built"})
	s.patchProject(api.ProjectPatch{Setup: new("echo two >built")})
	s.script(`note "$INTRAY_ITEM" "$PORT"; await both; cat built`)
	s.config.Slots = 2
	s.start()
	first, second := s.file(api.NewItem{Project: "app"}), s.file(api.NewItem{Title: "Paint the gate", Project: "app"})

	row := s.rows("commands")[0]
	assert.Contains(t, s.get(row.ID).Body, "echo two >built")
	assert.Empty(t, s.files("checkouts/*"))
	s.answer(row.ID, api.NewAnswer{Offer: row.Offer.ID, Option: 1})

	assert.NotEqual(t, s.awaitNote(first), s.awaitNote(second))
	s.note("both")
	assert.Equal(t, "two", s.result(first))
}

func TestSetUpThatHangsIsEndedWithItsTreeAndShown(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.project(api.Project{Repo: s.bare(shed), Setup: `setsid sleep 1000 & echo $! >` + s.notes + `/child; echo Fetching paint.; wait`})
	s.config.CommandTimeout = 5 * time.Second
	s.script(`echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})

	s.ends(task, 1, api.StateFailed)

	assert.Empty(t, state(strings.TrimSpace(s.awaitNote("child"))))
	assert.Regexp(t, `--command-timeout.*ends with:\s+Fetching paint`, s.inboxText())
}

// inboxText waits for the inbox to have rows, and gives all that they say.
func (s *scene) inboxText() (text string) {
	for _, row := range s.rows("") {
		item := s.get(row.ID)
		text += item.Body + item.Note + item.Result
	}
	return text
}

func TestTrustedRepositoryRunsItsHooks(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.withClaude(modeltest.Say("Done."))
	hooks := `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ` + s.notes + `/ran"}]}]}}`
	remote := s.bare(map[string]string{".claude/settings.json": hooks})
	s.project(api.Project{Repo: remote})
	s.config.TrustRepos = []string{filepath.Dir(remote)}
	s.start()

	s.ends(s.file(api.NewItem{Project: "app", Runtime: api.RuntimeClaude}), 1, api.StateDone)

	assert.FileExists(t, filepath.Join(s.notes, "ran"))
}

func TestPreviewServesTheWorkUntilItIsStopped(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	s.project(api.Project{
		Repo:  s.bare(map[string]string{"serve.js": `require('http').createServer((_, w) => w.end(require('fs').readFileSync('built'))).listen(process.env.PORT, '127.0.0.1')`}),
		Setup: "cat paint >built || true", Preview: node + " serve.js",
	})
	s.script(`rm built; echo green >paint; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.result(task)

	address := s.typed("preview", task)
	assert.Regexp(t, `^http://localhost:\d+/$`, address)
	reply, err := http.Get(address)
	require.NoError(t, err)
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Equal(t, "green\n", string(page))

	s.typed("preview", task, "--stop")
	s.until("the preview to end", func() bool { return len(s.files("processes/*"))+len(s.files("staging/checkouts/*/*")) == 0 })
	assert.Contains(t, s.typed("project", "app", "--setup=", "--preview=echo No paint.; exit 3"), "preview  echo No paint.")
	workers, err := s.person.Workers(t.Context())
	require.NoError(t, err)
	projects, err := s.person.Projects(t.Context())
	require.NoError(t, err)
	require.NoError(t, s.person.SetConsent(t.Context(), workers[0].ID, api.Consent{Project: "app", Digest: projects[0].Commands().Digest(projects[0].Repo)}))
	assert.Error(t, s.asPerson("preview", task).Run())
	assert.Contains(t, s.typed("show", task)+s.inboxText(), "exit status 3")
}
