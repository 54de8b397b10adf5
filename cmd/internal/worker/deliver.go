package worker

import (
	"context"
	"net/http"
	"time"

	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/server/api"
)

const (
	// logInterval paces a running session's log.
	logInterval = 250 * time.Millisecond
	// logHeadStart is how long the rest of a log may hold up the finish. It goes
	// first so that whoever sees the result can read what led to it.
	logHeadStart = 2 * time.Second
	// farewell is how long a worker that is shutting down goes on delivering.
	farewell = 10 * time.Second
	// stuckRetry paces the tries at a finish on which the server keeps failing.
	stuckRetry = 15 * time.Second
	// maxStuck is how many such finishes may wait without holding up other work.
	maxStuck = 100
)

// streamLog sends a running session's log until ctx ends or the server refuses it.
func (w *worker) streamLog(ctx context.Context, entry *spool.Entry) {
	for sleep(ctx, logInterval) {
		if w.persist(ctx, "send a log", func() error { return entry.SendLog(ctx, w.server) }) != nil {
			return
		}
	}
}

// deliver sends a closed entry and removes it. If ctx ends first, or the token
// is refused, the entry stays for the next run. It calls settled, perhaps more
// than once, when there is no more reason for other work to wait.
func (w *worker) deliver(ctx context.Context, entry *spool.Entry, settled func()) {
	defer settled()
	if err := w.sendCheckpoint(ctx, entry); err != nil && ctx.Err() == nil {
		w.Log.Warn("a session's last checkpoint is only on this machine", "session", entry.Session, "error", err)
	}
	headStart, cancel := context.WithTimeout(ctx, logHeadStart)
	_ = entry.SendLog(headStart, w.server) // what is left goes below
	cancel()
	err := w.sendFinish(ctx, entry, settled)
	settled()
	if !w.isOver(entry, "finish", err) {
		return
	}
	err = w.persist(ctx, "send a log", func() error { return entry.SendLog(ctx, w.server) })
	if !w.isOver(entry, "log", err) {
		return
	}
	if err := entry.Remove(); err != nil {
		w.Log.Warn("can't clear the spool", "session", entry.Session, "error", err)
	}
}

func (w *worker) sendFinish(ctx context.Context, entry *spool.Entry, settled func()) error {
	send := func() error { return entry.SendFinish(ctx, w.server) }
	err := w.insist(ctx, "report a result", send)
	if err == nil || api.Final(err) {
		return err
	}
	defer w.stuck.Add(-1)
	if w.stuck.Add(1) <= maxStuck {
		settled()
	}
	for err != nil && !api.Final(err) && sleep(ctx, stuckRetry) {
		err = send()
	}
	return err
}

// isOver reports whether a send that ended with err needs no other try.
func (w *worker) isOver(entry *spool.Entry, part string, err error) bool {
	switch status := api.StatusOf(err); {
	case err == nil:
		return true
	case status == http.StatusConflict:
		w.Log.Info("the task had moved on; the server keeps the result as history", "session", entry.Session)
		return true
	case api.Final(err) && status != http.StatusUnauthorized:
		w.Log.Error("the server refused a session's "+part, "session", entry.Session, "error", err)
		return true
	default:
		w.Log.Warn("a session's "+part+" is kept on disk until the worker starts again", "session", entry.Session)
		return false
	}
}

// outlasting returns a context that ends a while after ctx does, counting from
// now if it has ended already.
func outlasting(ctx context.Context, while time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, func() {
		sleep(longer, while)
		cancel()
	})
	return longer, func() { detach(); cancel() }
}
