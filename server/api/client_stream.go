package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/r3labs/sse/v2"
	"gopkg.in/cenkalti/backoff.v1"
)

// StreamPing is how often an idle stream sends a comment. A client that hears
// nothing for three of these takes the connection for dead.
const StreamPing = 15 * time.Second

const maxReconnectDelay = 5 * time.Second

// Stream calls handle with every change later than after, once each and in
// order, across reconnections. It returns when ctx ends, handle fails or the
// server refuses. To start from now, pass the Seq of a list.
func (c *Client) Stream(ctx context.Context, after int64, handle func([]Change) error) error {
	delay := backoff.NewExponentialBackOff()
	delay.InitialInterval, delay.MaxInterval, delay.MaxElapsedTime = 50*time.Millisecond, maxReconnectDelay, 0
	delay.Reset()
	for {
		var fatal error
		c.streamOnce(ctx, after, delay.Reset, func(changes []Change, err error) bool {
			if err == nil {
				err = handle(changes)
				after = changes[len(changes)-1].Seq
			}
			fatal = err
			return err == nil
		})
		if fatal != nil {
			return fatal
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay.NextBackOff()):
		}
	}
}

// streamOnce reads one connection, and yields its frames or the server's final
// refusal. The library only parses here: its own reconnection would skip a torn
// event, and gives up when the server ends a stream cleanly.
func (c *Client) streamOnce(ctx context.Context, after int64, connected func(), yield func([]Change, error) bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(3*StreamPing, cancel)
	defer watchdog.Stop()

	source := sse.NewClient(c.Endpoint("stream"))
	source.Connection = c.httpClient()
	source.ReconnectStrategy = &backoff.StopBackOff{}
	source.Headers["Authorization"] = "Bearer " + c.Token
	source.Headers["Last-Event-ID"] = strconv.FormatInt(after, 10)
	source.ResponseValidator = func(_ *sse.Client, response *http.Response) error {
		if response.StatusCode == http.StatusOK {
			connected()
			response.Body = watchedBody{response.Body, watchdog}
			return nil
		}
		defer response.Body.Close()
		problem := readProblem(response)
		if Final(problem) {
			yield(nil, problem)
		}
		return problem
	}
	// However the connection ends, the caller reconnects.
	_ = source.SubscribeRawWithContext(ctx, func(event *sse.Event) {
		if ctx.Err() != nil || string(event.Event) != StreamEvent {
			return
		}
		var changes []Change
		if json.Unmarshal(event.Data, &changes) != nil || len(changes) == 0 || !yield(changes, nil) {
			cancel()
		}
	})
}

// watchedBody winds the watchdog back at every read.
type watchedBody struct {
	io.ReadCloser
	watchdog *time.Timer
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(3 * StreamPing)
	return b.ReadCloser.Read(p)
}
