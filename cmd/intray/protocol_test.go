package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestAWorkerOfAnotherProtocolKeepsItsResult(t *testing.T) {
	t.Parallel()
	m, token := newReplicaMachine(t)
	server := m.serve()
	owner := &api.Client{URL: server.URL, Workspace: "main", Token: token}

	// The worker seems as old or as new as this proxy makes it.
	var protocol atomic.Int64
	target, err := url.Parse(server.URL)
	require.NoError(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			if r.In.Header.Get(api.ProtocolHeader) == strconv.Itoa(api.Protocol) {
				r.Out.Header.Set(api.ProtocolHeader, strconv.FormatInt(protocol.Load(), 10))
			}
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(proxy.Close)
	made, err := owner.CreateToken(t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(t, err)
	laptop := m.with("INTRAY_URL="+proxy.URL, "INTRAY_TOKEN="+made.Token)
	gate := filepath.Join(m.home, "gate")
	require.NoError(t, syscall.Mkfifo(gate, 0o600))
	worker := []string{"worker", "--command", "gated=" + m.script("cat '"+gate+"'")}

	protocol.Store(api.OldestProtocol)
	old := laptop.start(worker...)
	task, err := owner.File(t.Context(), api.NewItem{Title: "Finish across an upgrade", Runtime: "gated"})
	require.NoError(t, err)
	result, err := os.OpenFile(gate, os.O_WRONLY, 0) // returns once the agent runs
	require.NoError(t, err)

	// Ahead of its server, it waits.
	protocol.Store(api.Protocol + 1)
	_, err = result.WriteString("Finished in the old version.")
	require.NoError(t, errors.Join(err, result.Close()))
	old.expect(`report a result.*Upgrade the server`)

	// Too far behind, it stops.
	protocol.Store(api.OldestProtocol - 1)
	require.Error(t, old.wait())
	assert.Regexp(t, `intray: .*Upgrade the worker to Intray `+api.Release, old.printed())
	assert.Contains(t, laptop.refuse(worker...), "Upgrade the worker")
	report, _, err := laptop.try("", "doctor")
	require.Error(t, err)
	assert.Contains(t, report, "Upgrade the worker")

	protocol.Store(api.Protocol)
	laptop.start(worker...)
	assert.Equal(t, "Finished in the old version.", strings.TrimSpace(awaitLane(t, owner, task.ID, api.LaneInbox).Result))
}

func TestVersionNeedsNoServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	version := runJSON[struct {
		Version  string
		Protocol int
	}](m, "version")
	assert.True(t, strings.HasPrefix(version.Version, api.Release), version.Version)
	assert.Equal(t, api.Protocol, version.Protocol)
	assert.Contains(t, m.run("version"), "intray "+version.Version+" ")
}
