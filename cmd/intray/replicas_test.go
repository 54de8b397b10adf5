package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
)

// newReplicaMachine gives a machine whose servers share a database, and an owner's token for them.
func newReplicaMachine(t *testing.T) (m *machine, token string) {
	t.Helper()
	m = newMachine(t).with("INTRAY_DATABASE_URL=" + dbtest.URL(t))
	return m, m.run("admin", "token", "--email", "owner@example.com", "--workspace", "main")
}

func TestReplicasRestartInTurnBehindNginx(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	m, token := newReplicaMachine(t)
	replicas := []*served{m.serve(), m.serve()}
	nginx := startNginx(t, replicas...)
	client := &api.Client{URL: nginx.URL, HTTP: nginx.HTTP, Workspace: "main", Token: token}

	gate := filepath.Join(m.home, "gate")
	m.worker(&api.Client{URL: nginx.Plain, Workspace: "main", Token: token},
		"--command", "slow="+m.script("until [ -e '"+gate+"' ]; do echo Working. >&2; sleep 0.1; done; echo Survived."))
	task, err := client.File(ctx, api.NewItem{Title: "Outlive the servers", Runtime: "slow"})
	require.NoError(t, err)
	awaitRow(t, client, func(row api.Row) bool { return row.Session == api.StateRunning })

	// The stream keeps the ids that it sees under each title, and tells of each frame.
	streamed, frames := map[string]map[string]bool{}, make(chan struct{})
	load, ctx := errgroup.WithContext(ctx)
	load.Go(func() error {
		var last int64
		err := client.Stream(ctx, 0, func(changes []api.Change) error {
			for _, change := range changes {
				if last++; change.Seq != last {
					return fmt.Errorf("the stream gave %d in place of %d", change.Seq, last)
				}
				if streamed[change.Item.Title] == nil {
					streamed[change.Item.Title] = map[string]bool{}
				}
				streamed[change.Item.Title][change.Item.ID] = true
			}
			select {
			case frames <- struct{}{}:
			default:
			}
			if streamed["Last"] != nil {
				return io.EOF
			}
			return nil
		})
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	var enough atomic.Bool
	var retries atomic.Int32
	file := func(title string) (api.Filed, error) {
		for ; ; retries.Add(1) {
			filed, err := client.Once(title).File(ctx, api.NewItem{Title: title, Start: "later"})
			if err == nil || api.Final(err) || ctx.Err() != nil {
				return filed, err
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	written := make([]map[string]string, 4) // each writer's ids, by title
	var writers errgroup.Group
	for i := range written {
		written[i] = map[string]string{}
		writers.Go(func() error {
			for !enough.Load() {
				filed, err := file(rand.Text())
				if err != nil {
					return err
				}
				written[i][filed.Title] = filed.ID
			}
			return nil
		})
	}
	awaitTraffic := func() {
		for range 10 {
			select {
			case <-frames:
			case <-ctx.Done():
				require.FailNow(t, "the traffic has stopped", "%v", errors.Join(writers.Wait(), load.Wait()))
			}
		}
	}

	for i, replica := range replicas {
		awaitTraffic()
		require.NoError(t, replica.cmd.Process.Signal(syscall.SIGTERM))
		require.NoError(t, replica.wait())
		assert.NotContains(t, replica.printed(), "cutting off")
		awaitTraffic()
		replicas[i] = m.serve(replica.addr())
	}
	awaitTraffic()
	enough.Store(true)
	require.NoError(t, writers.Wait())
	_, err = file("Last") // with nothing behind it to push it through a buffer
	require.NoError(t, err)
	require.NoError(t, load.Wait())

	t.Logf("%d items took %d retries", len(streamed), retries.Load())
	for _, ids := range written {
		for title, id := range ids {
			require.Equal(t, map[string]bool{id: true}, streamed[title], "each write lands once")
		}
	}

	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	assert.Equal(t, "Survived.", strings.TrimSpace(awaitLane(t, client, task.ID, api.LaneInbox).Result))
	sessions, err := client.Sessions(t.Context(), task.ID)
	require.NoError(t, err)
	require.Len(t, sessions, 1)
	assert.Equal(t, api.StateDone, sessions[0].State)

	_, err = client.Upload(t.Context(), task.ID, "largest", bytes.NewReader(make([]byte, api.MaxFile)), api.MaxFile)
	require.NoError(t, err)
}

func TestAStoppingServerFailsReadinessFirst(t *testing.T) {
	t.Parallel()
	m, token := newReplicaMachine(t)
	server := m.serve("--drain-delay=1h")
	defer server.kill()
	probe := func(path string) (status int, closing bool) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, http.NoBody)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode, response.Close
	}
	status, _ := probe("/readyz")
	require.Equal(t, http.StatusOK, status)

	require.NoError(t, server.cmd.Process.Signal(syscall.SIGTERM))
	server.expect("draining")
	status, _ = probe("/readyz")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	status, closing := probe("/healthz")
	assert.Equal(t, http.StatusOK, status)
	assert.True(t, closing, "a kept connection would come back to this server")
	_, err := (&api.Client{URL: server.URL, Workspace: "main", Token: token}).File(t.Context(), api.NewItem{Title: "Still served"})
	require.NoError(t, err)
}

func TestAStoppingServerEndsStreamsAndFinishesWrites(t *testing.T) {
	t.Parallel()
	m, token := newReplicaMachine(t)
	server := m.serve()
	send := func(ctx context.Context, method, path string, body io.Reader) (*http.Response, error) {
		request, _ := http.NewRequestWithContext(ctx, method, server.URL+"/api/v1/w/main/"+path, body)
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Expect": {"100-continue"}}
		return http.DefaultClient.Do(request)
	}
	stream, err := send(t.Context(), http.MethodGet, "stream", http.NoBody)
	require.NoError(t, err)
	defer stream.Body.Close()

	// The write's body comes only after the server has asked for it, and has then ended the stream.
	body, rest := io.Pipe()
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() {
		assert.NoError(t, server.cmd.Process.Signal(syscall.SIGTERM))
	}})
	go func(events io.Reader) {
		_, _ = io.Copy(io.Discard, events)
		_, err := io.WriteString(rest, `{"title": "Under way"}`)
		rest.CloseWithError(err)
	}(stream.Body)
	reply, err := send(ctx, http.MethodPost, "items", body)
	require.NoError(t, err)
	defer reply.Body.Close()
	assert.Equal(t, http.StatusCreated, reply.StatusCode)
	require.NoError(t, server.wait())
}
