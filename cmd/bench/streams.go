package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	maxFrame       = 64 << 10
	catchUpTimeout = 2 * time.Minute
)

// crowdRow measures the memory of 10,000 streams, while one client writes about 100 times a second.
func crowdRow(duration time.Duration) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		audience, err := openStreams(ctx, 10_000, &s.owner)
		if err != nil {
			return nil, err
		}
		defer audience.close()
		var patches []patch
		err = asEach(ctx, []api.Client{s.agent}, func(_ int, c *conn) (err error) {
			patches, _, err = patchAlone(c, time.Now().Add(duration), 10*time.Millisecond)
			return err
		})
		memory, reading := s.memory(ctx)
		if err := cmp.Or(err, reading, audience.await(1+len(patches))); err != nil {
			return nil, err
		}
		audience.close()
		return []result{{work: "Server memory with 10,000 streams", memory: memory}}, s.checkSurvives(ctx, patches)
	}
}

// audience is a number of open streams.
type audience struct {
	ctx      context.Context // its cause is the first stream's failure
	close    func()
	received []atomic.Int64 // changes, for each stream
}

// openStreams divides n streams among the servers that the clients call.
func openStreams(ctx context.Context, n int, through ...*api.Client) (*audience, error) {
	head, err := through[0].List(ctx, api.ListQuery{Limit: 1})
	if err != nil {
		return nil, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	a := &audience{ctx: ctx, close: func() { fail(nil) }, received: make([]atomic.Int64, n)}
	for i := range a.received {
		body, err := openStream(ctx, through[i%len(through)], head.Seq)
		if err != nil {
			a.close()
			return nil, err
		}
		go func() {
			defer body.Close()
			fail(fmt.Errorf("stream %d: %w", i, follow(body, head.Seq, &a.received[i])))
		}()
	}
	return a, nil
}

// await returns once every stream has had exactly this many changes.
func (a *audience) await(changes int) error {
	timeout := time.After(catchUpTimeout)
	for i := range a.received {
		for a.received[i].Load() != int64(changes) {
			select {
			case <-a.ctx.Done():
				return context.Cause(a.ctx)
			case <-timeout:
				return fmt.Errorf("stream %d got %d changes for %d patches", i, a.received[i].Load(), changes)
			case <-time.After(time.Millisecond):
			}
		}
	}
	return nil
}

func openStream(ctx context.Context, client *api.Client, after int64) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("%s?after=%d", client.Endpoint("stream"), after), http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+client.Token)
	response, err := client.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("open a stream: %s", response.Status), response.Body.Close())
	}
	return response.Body, nil
}

// follow counts changes without decoding them. Sequences rise by one, so a
// frame whose id is not the count so far has lost or repeated one.
func follow(body io.Reader, head int64, received *atomic.Int64) error {
	lines := bufio.NewReaderSize(body, maxFrame)
	id, count := head, int64(0)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil {
			return err
		}
		switch field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":")); string(field) {
		case "id":
			if id, err = strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64); err != nil {
				return err
			}
		case "data":
			count += int64(bytes.Count(value, []byte(`{"seq":`)))
		case "":
			if id != head+count {
				return fmt.Errorf("it reached sequence %d from %d in %d changes", id, head, count)
			}
			received.Store(count)
		}
	}
}
