package worker_test

import (
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

// patience is how long a test waits for anything. Only a failure uses it up.
const patience = time.Minute

// bareWorker is the command of the test binary that runs a worker from a Config in JSON.
const bareWorker = "bare-worker"

// promptExit keeps the race detector from waiting a second whenever the test binary exits.
const promptExit = "GORACE=atexit_sleep_ms=0"

// TestMain lets the test binary stand in for intray, which the example script
// runs and which some tests kill.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == bareWorker {
		var config worker.Config
		log.Fatal(json.Unmarshal([]byte(os.Args[2]), &config), worker.Run(context.Background(), config))
	}
	if len(os.Args) == 2 && os.Args[1] == offerCommand {
		offerMerge()
	}
	if len(os.Args) == 2 && os.Args[1] == connectorCommand {
		serveConnector()
	}
	if filepath.Base(os.Args[0]) == "glab" {
		scriptedGlab()
	}
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Run(os.Args[1:], nil))
	}
	dbtest.Main(m)
}

// scene is a real server, a person, and a worker's settings. The worker reaches
// the server through a link that can fail.
type scene struct {
	t      *testing.T
	server *servertest.Server
	person *api.Client
	link   *link
	config worker.Config
	notes  string // the directory through which scripts and the test signal to each other
}

func newScene(t *testing.T, lease time.Duration) *scene {
	t.Helper()
	server := servertest.Start(t, servertest.Options{Lease: lease, Mount: web.Mount})
	s := &scene{t: t, server: server, person: server.Owner, link: newLink(t, server.URL), notes: t.TempDir()}
	s.config = worker.Config{
		URL: s.link.URL, Token: server.Worker().Token, DataDir: t.TempDir(), AllowLocalRepos: true, LookEvery: time.Second / 2,
		Env: []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"},
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	return s
}

// elsewhere is the scene of another machine, with its own token and a link of its own.
func (s *scene) elsewhere() *scene {
	other := *s
	other.link = newLink(s.t, s.server.URL)
	other.config.URL, other.config.Token, other.config.DataDir = other.link.URL, s.server.Worker().Token, s.t.TempDir()
	return &other
}

// intray gives a command of the real program, in the worker's environment.
func (s *scene) intray(args ...string) *exec.Cmd {
	program, err := os.Executable()
	require.NoError(s.t, err)
	cmd := exec.Command(program, args...)
	cmd.Env = append([]string{"INTRAY_TOKEN=" + s.config.Token, "INTRAY_ALLOW_SLEEP=true"}, s.config.Env...)
	return cmd
}

// spawn runs a worker as a process of its own, until the test ends.
func (s *scene) spawn() *os.Process {
	config := s.config
	config.Log = nil
	settings, err := json.Marshal(config)
	require.NoError(s.t, err)
	cmd := s.intray(bareWorker, string(settings))
	require.NoError(s.t, cmd.Start())
	s.t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		assert.NoError(s.t, process.EndLeftovers(filepath.Join(config.DataDir, "processes")))
	})
	return cmd.Process
}

// start runs a worker until the test ends, or until the function is called.
func (s *scene) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done, config := make(chan error, 1), s.config
	go func() { done <- worker.Run(ctx, config) }()
	stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(s.t, <-done)
	})
	s.t.Cleanup(stop)
	return stop
}

// script makes a shell script the runtime "script". In it, `note NAME TEXT`
// leaves a note for the test, `await NAME` waits for one from the test, and
// `offer` offers a merge.
func (s *scene) script(body string) {
	s.t.Helper()
	s.config.Commands = map[string]string{"script": s.program(filepath.Join(s.t.TempDir(), "script"), body)}
}

// program writes such a script to a path, which it gives back.
func (s *scene) program(path, body string) string {
	s.t.Helper()
	text := "#!/bin/sh\nnotes=" + s.notes + `
offer() { ` + promptExit + ` ` + s.intray().Path + ` ` + offerCommand + `; }
note() { printf %s "${2-}" >"$notes/.$1" && mv "$notes/.$1" "$notes/$1"; }
await() { until [ -e "$notes/$1" ]; do sleep 0.05; done; }
` + body
	// A child writes it: a file open for writing here could leak into another
	// test's fork, and could not be run until that had moved on.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader(text)
	require.NoError(s.t, write.Run())
	return path
}

func (s *scene) note(name string) { write(s.t, filepath.Join(s.notes, name), "") }

func (s *scene) awaitNote(name string) string {
	s.t.Helper()
	var text []byte
	s.until("the note "+name, func() bool {
		var err error
		text, err = os.ReadFile(filepath.Join(s.notes, name))
		return err == nil
	})
	return string(text)
}

func (s *scene) until(what string, reached func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !reached(); time.Sleep(20 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

// repository adds the project "app", on a repository that holds the files.
func (s *scene) repository(files map[string]string) {
	s.t.Helper()
	dir := s.t.TempDir()
	for name, content := range files {
		write(s.t, filepath.Join(dir, name), content)
	}
	commit := exec.Command("sh", "-c", "git init && git add . && git -c user.name=Test -c user.email=test@example.com commit -m Start")
	commit.Dir, commit.Env = dir, s.config.Env
	output, err := commit.CombinedOutput()
	require.NoError(s.t, err, string(output))
	_, err = s.person.CreateProject(s.t.Context(), api.Project{Slug: "app", Repo: dir})
	require.NoError(s.t, err)
}

// checkout finds the task's directory.
func (s *scene) checkout(task string) string {
	s.t.Helper()
	found := s.files("checkouts/*/" + task)
	require.Len(s.t, found, 1)
	return found[0]
}

func (s *scene) files(pattern string) []string {
	s.t.Helper()
	found, err := filepath.Glob(filepath.Join(s.config.DataDir, pattern))
	require.NoError(s.t, err)
	return found
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

// state gives the first letter of a process's state, or "" if it has ended.
func state(pid string) string {
	output, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	letters := strings.TrimSpace(string(output))
	return strings.Trim(letters[:min(len(letters), 1)], "Z")
}
