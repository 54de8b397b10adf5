package stream

import (
	"context"
	"errors"
	"time"

	"github.com/intray/intray/auth"
)

// Try is one look at whether a long poll can be answered. If not, it may name a
// time after which to look again though nothing has changed.
type Try func(context.Context) (done bool, again time.Duration, err error)

// Await is a long poll. It tries at once, and again whenever the topic changes,
// until a try is done, the wait is over or the server is stopping. It fails with
// auth.ErrUnknown if the caller's credential ends meanwhile.
func (h *Hub) Await(ctx context.Context, who auth.Principal, topic string, wait time.Duration, try Try) error {
	if wait <= 0 {
		_, _, err := try(ctx)
		return err
	}
	w, err := h.watch(ctx, who.WorkspaceID, nil, topicsOf(who, topic)...)
	if err != nil {
		return err
	}
	defer w.close()
	bound, release := who.Bind(ctx)
	defer release()

	for over := time.After(wait); ; {
		done, again, err := try(ctx)
		if done || err != nil {
			return err
		}
		var due <-chan time.Time
		if again > 0 {
			due = time.After(again)
		}
		select {
		case <-w.woken:
		case <-due:
		case <-bound.Done():
		case <-over:
			return nil
		case <-h.life.Done():
			return nil
		}
		if cause := context.Cause(bound); errors.Is(cause, auth.ErrChanged) {
			return nil
		} else if cause != nil {
			return cause
		}
	}
}
