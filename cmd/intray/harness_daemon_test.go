package main

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

// daemon is a long-running intray. It is stopped when the test ends, and its
// output is shown if the test has failed.
type daemon struct {
	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}
	err    error // set before exited is closed

	mu      sync.Mutex
	output  strings.Builder
	written chan struct{}
}

// start runs intray in a process group of its own, as a shell would.
func (m *machine) start(args ...string) *daemon {
	m.t.Helper()
	d := &daemon{t: m.t, cmd: m.command(context.Background(), args...), exited: make(chan struct{}), written: make(chan struct{}, 1)}
	d.cmd.Stdout, d.cmd.Stderr = d, d
	d.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(m.t, d.cmd.Start())
	go func() {
		d.err = d.cmd.Wait()
		close(d.exited)
	}()
	m.t.Cleanup(func() {
		if d.cmd.Process.Signal(syscall.SIGTERM) == nil {
			assert.NoError(m.t, d.wait(), "intray %s should stop cleanly", args[0])
		}
		assert.NotContains(m.t, d.printed(), "DATA RACE")
		if m.t.Failed() {
			m.t.Logf("intray %q printed:\n%s", args, d.printed())
		}
	})
	return d
}

func (d *daemon) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	select {
	case d.written <- struct{}{}:
	default:
	}
	return d.output.Write(p)
}

func (d *daemon) printed() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.output.String()
}

// expect waits for output that matches pattern, and gives the match and its groups.
func (d *daemon) expect(pattern string) []string {
	d.t.Helper()
	wanted, timeout := regexp.MustCompile(pattern), time.After(patience)
	for over := false; ; {
		if match := wanted.FindStringSubmatch(d.printed()); match != nil {
			return match
		}
		require.False(d.t, over, "intray never printed %s", pattern)
		select {
		case <-d.written:
		case <-d.exited:
			over = true
		case <-timeout:
			over = true
		}
	}
}

// wait gives the outcome once the process has ended.
func (d *daemon) wait() error {
	select {
	case <-d.exited:
		return d.err
	case <-time.After(patience):
		_ = d.cmd.Process.Signal(syscall.SIGQUIT) // prints its goroutines
		<-d.exited
		return errors.New("it did not stop")
	}
}

// interrupt presses Ctrl-C, which signals the whole group, and expects a clean exit.
func (d *daemon) interrupt() {
	d.t.Helper()
	require.NoError(d.t, syscall.Kill(-d.cmd.Process.Pid, syscall.SIGINT))
	require.NoError(d.t, d.wait())
}

// kill sends SIGKILL to intray alone.
func (d *daemon) kill() {
	d.t.Helper()
	require.NoError(d.t, d.cmd.Process.Kill())
	<-d.exited
}

// served is an intray serve that is ready.
type served struct {
	*daemon
	URL  string
	Link string // the sign-in link, if it printed one
}

// serve starts a server on a free port, unless args hold another --addr.
func (m *machine) serve(args ...string) *served {
	m.t.Helper()
	return m.with("INTRAY_ADDR=127.0.0.1:0").start(append([]string{"serve"}, args...)...).ready()
}

func (d *daemon) ready() *served {
	d.t.Helper()
	greeting := d.expect(`Intray is listening on (\S+)\n.*?(\S+/signin/\S+)?\n`)
	return &served{daemon: d, URL: greeting[1], Link: greeting[2]}
}

// addr is the flag that brings a server back on the same port.
func (s *served) addr() string { return "--addr=" + strings.TrimPrefix(s.URL, "http://") }

// owner calls the server of the default data directory as its first owner.
func (m *machine) owner() *api.Client {
	m.t.Helper()
	local, err := datadir.LastServer(m.dataDir())
	require.NoError(m.t, err)
	return &api.Client{URL: local.URL, Workspace: local.Workspace, Token: local.Token}
}

// worker starts a worker with a new token of the client's owner.
func (m *machine) worker(client *api.Client, args ...string) *daemon {
	m.t.Helper()
	token, err := client.CreateToken(m.t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(m.t, err)
	return m.with("INTRAY_URL="+client.URL, "INTRAY_TOKEN="+token.Token).start(append([]string{"worker"}, args...)...)
}

// awaitRow waits until some item satisfies wanted, and gives it.
func awaitRow(t *testing.T, client *api.Client, wanted func(api.Row) bool) (found api.Row) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	page, err := client.List(ctx, api.ListQuery{Limit: api.MaxPage})
	require.NoError(t, err)
	for _, row := range page.Items {
		if wanted(row) {
			return row
		}
	}
	errFound := errors.New("found")
	err = client.Stream(ctx, page.Seq, func(changes []api.Change) error {
		for _, change := range changes {
			if found = change.Item; wanted(found) {
				return errFound
			}
		}
		return nil
	})
	require.ErrorIs(t, err, errFound, "the last change was %+v", found)
	return found
}

// awaitLane waits until an item is in a lane, and gives the whole item.
func awaitLane(t *testing.T, client *api.Client, id string, lane api.Lane) api.Item {
	t.Helper()
	awaitRow(t, client, func(row api.Row) bool { return row.ID == id && row.Lane == lane })
	item, err := client.Get(t.Context(), id)
	require.NoError(t, err)
	return item
}
