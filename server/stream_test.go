package server_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// follow checks that a client gets each sequence after one and through another, once and in order.
func follow(t *testing.T, c *api.Client, after, through int64) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	arrived := errors.New("arrived")
	err := c.Stream(ctx, after, func(changes []api.Change) error {
		for _, change := range changes {
			if after++; change.Seq != after || change.Item.Seq < change.Seq {
				return fmt.Errorf("got %d with a row of %d, want %d", change.Seq, change.Item.Seq, after)
			}
		}
		if after == through {
			return arrived
		}
		return nil
	})
	assert.ErrorIs(t, err, arrived)
}

// wide is an item whose row is as large as a row can be.
func wide(n int) api.NewItem {
	in := api.NewItem{Title: fmt.Sprint(n, strings.Repeat("<", api.MaxTitle-5)), Start: api.StartLater}
	for range api.MaxOptions {
		in.Options = append(in.Options, api.Option{Text: strings.Repeat("<", api.MaxOptionText)})
	}
	return in
}

// tornConn breaks after a number of bytes, wherever in an event that falls.
type tornConn struct {
	net.Conn
	left int
}

func (c *tornConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.Conn.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}

func TestEveryChangeArrivesOnceOnAnyReplicaThoughConnectionsAreTorn(t *testing.T) {
	t.Parallel()
	w := start(t)
	other := w.replica()
	const writers, each = 8, 75

	var connections atomic.Int32
	torn := other.via(w.Owner)
	torn.HTTP = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		connections.Add(1)
		return &tornConn{conn, rand.IntN(90_000)}, err
	}}}
	var all sync.WaitGroup
	for _, reader := range []*api.Client{w.Owner, other.Owner, torn} {
		all.Go(func() { follow(t, reader, 0, writers*each) })
	}
	for i := range writers {
		all.Go(func() {
			for range each {
				w.file([]*api.Client{w.Owner, other.Owner}[i%2], api.NewItem{Title: "Change"})
			}
		})
	}
	all.Wait()
	assert.Greater(t, connections.Load(), int32(1))
	follow(t, w.replica().Owner, 123, writers*each)
}

func TestTheStreamsWireForm(t *testing.T) {
	t.Parallel()
	w := start(t)
	for i := range 5 {
		w.file(w.Owner, wide(i))
	}
	assert.Equal(t, http.StatusConflict, w.raw(w.Owner, "GET", "/stream?after=6", "").status)
	assert.Equal(t, http.StatusUnprocessableEntity, w.raw(w.Owner, "GET", "/stream?after=x", "").status)

	fromNow := w.open(w.Owner, "GET", "/stream", "")
	defer fromNow.Body.Close()
	assert.Equal(t, "no", fromNow.Header.Get("X-Accel-Buffering"))
	resumed := w.open(w.Owner, "GET", "/stream?after=0", "", "Last-Event-ID", "1")
	defer resumed.Body.Close()
	task := w.task("Line one\nline two")

	next := func(lines *bufio.Reader) (event string) {
		for !strings.HasSuffix(event, "\n\n") {
			line, err := lines.ReadString('\n')
			require.NoError(t, err)
			event += line
		}
		return event
	}
	event := next(bufio.NewReader(fromNow.Body))
	assert.True(t, strings.HasPrefix(event, `id: 6`+"\n"+`data: [{"seq":6,"type":"created","item":{"id":"`+task.ID), event)
	assert.True(t, strings.HasSuffix(event, "}]\nevent: changes\n\n"), event)
	assert.NotContains(t, event, `"body"`)

	event = next(bufio.NewReader(resumed.Body))
	assert.True(t, strings.HasPrefix(event, "id: 3\ndata: [{\"seq\":2,"), "%.40s", event)
	assert.Less(t, len(event), 60<<10)
}

func TestAStalledReaderIsCutOffAndDelaysNobody(t *testing.T) {
	t.Parallel()
	w := start(t)
	stalled, err := net.Dial("tcp", strings.TrimPrefix(w.URL, "http://"))
	require.NoError(t, err)
	defer stalled.Close()
	_, err = fmt.Fprintf(stalled, "GET /api/v1/w/acme/stream?after=0 HTTP/1.1\r\nHost: intray\r\nAuthorization: Bearer %s\r\n\r\n", w.Owner.Token)
	require.NoError(t, err)

	// More than the kernel's buffers hold.
	const changes = 400
	it := w.file(w.Owner, wide(0))
	var healthy sync.WaitGroup
	healthy.Go(func() { follow(t, w.Owner, 0, changes) })
	for i := range changes - 1 {
		w.patch(w.Owner, it.ID, api.Patch{Note: new(fmt.Sprint(i))})
	}
	healthy.Wait()

	// Reading would end the stall, but a write fails once the server has hung up.
	assert.Eventually(t, func() bool {
		_, err := stalled.Write([]byte("\r\n"))
		return err != nil
	}, patience, 100*time.Millisecond)
}

func TestRevokingATokenEndsItsStreamAndItsClaimOnAnotherReplica(t *testing.T) {
	t.Parallel()
	w := start(t)
	other := w.replica()
	agent, err := w.Owner.CreateToken(t.Context(), api.NewToken{Kind: "agent"})
	require.NoError(t, err)
	worker, err := w.Owner.CreateToken(t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(t, err)

	stream := w.open(other.Client(agent.Token), "GET", "/stream", "")
	defer stream.Body.Close()
	ended := make(chan error)
	go func() {
		_, err := other.Client(worker.Token).Claim(t.Context(), api.ClaimRequest{Wait: 600})
		ended <- err
	}()
	require.Eventually(t, func() bool {
		workers, err := w.Owner.Workers(t.Context())
		return err == nil && len(workers) == 1
	}, patience, 10*time.Millisecond)

	require.NoError(t, w.Owner.RevokeToken(t.Context(), agent.ID))
	require.NoError(t, w.Owner.RevokeToken(t.Context(), worker.ID))
	refused(t, receive(t, ended), http.StatusUnauthorized, "ended")
	_, err = io.ReadAll(stream.Body)
	require.NoError(t, err)
	refused(t, other.Client(agent.Token).Stream(t.Context(), 0, nil), http.StatusUnauthorized, "ended")
}
