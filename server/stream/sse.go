package stream

import (
	"bytes"
	"context"
	"net/http"
	"net/url"

	"github.com/r3labs/sse/v2"
)

const streamName = "s"

// wire gives an event as it is sent, so that any number of streams can share the bytes.
//
// The library writes events only to subscribers, so it gets a private server and a
// buffer for one. Readers don't subscribe themselves: one that stalled would block
// the others, and each would cost three goroutines and a copy of every frame.
func wire(event *sse.Event) []byte {
	server, left := sse.New(), make(chan struct{})
	server.AutoReplay, server.BufferSize = false, 0 // replay renumbers events
	server.OnSubscribe = func(string, *sse.Subscriber) {
		server.Publish(streamName, event)
		server.Publish(streamName, &sse.Event{}) // which ends the response
	}
	server.OnUnsubscribe = func(string, *sse.Subscriber) { close(left) }
	server.CreateStream(streamName)

	var out buffer
	out.Grow(len(event.Data) + 64)
	ctx, leave := context.WithCancel(context.Background())
	server.ServeHTTP(&out, (&http.Request{URL: &url.URL{RawQuery: "stream=" + streamName}}).WithContext(ctx))
	leave()
	<-left // closing the server any sooner would leak a goroutine
	server.Close()
	return out.Bytes()
}

// buffer is a response that keeps only its body.
type buffer struct{ bytes.Buffer }

func (*buffer) Header() http.Header { return http.Header{} }
func (*buffer) WriteHeader(int)     {}
func (*buffer) Flush()              {}
