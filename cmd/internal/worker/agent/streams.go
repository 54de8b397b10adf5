package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// feed, hear and hearComplaint serve the program's standard streams, each on a
// goroutine of its own.
func (l *Link) feed(ctx context.Context, stdin io.WriteCloser) {
	defer func() {
		// An agent that is being ended would take the end of its input for a denial, and go on.
		if ctx.Err() != nil {
			<-l.silent
		}
	}()
	encoder := json.NewEncoder(stdin)
	for {
		select {
		case <-ctx.Done():
			return
		case message, open := <-l.outbox:
			if !open || encoder.Encode(message) != nil {
				return
			}
		}
	}
}

// output is a writer that signals its closing.
type output struct {
	*process.Lines

	closed chan struct{}
}

func (o output) Close() error {
	defer close(o.closed)
	return o.Lines.Close()
}

func (l *Link) hear(line []byte) {
	switch {
	case len(line) < maxMessage:
		l.inbox <- bytes.Clone(line)
	case bytes.Contains(line[:100], []byte("request")): // it would wait for a reply
		l.derail()
	default:
		l.job.Log(api.LogOutput + "[too large to show]")
	}
}

func (l *Link) hearComplaint(line []byte) {
	if len(bytes.TrimSpace(line)) > 0 {
		l.complaint = string(line)
		l.job.Log(l.complaint)
	}
}
