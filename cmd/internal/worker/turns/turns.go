// Package turns lets goroutines take turns at a named thing.
package turns

import (
	"context"
	"sync"
)

// Keyed is a lock for each key, which takes memory only while it is held. The
// zero value is ready for use.
type Keyed struct {
	held sync.Map // key to a channel that closes when the turn ends
}

// Take waits for the key's turn, or for ctx to end. The caller ends the turn by
// calling the function once.
func (k *Keyed) Take(ctx context.Context, key string) (func(), error) {
	mine := make(chan struct{})
	for {
		theirs, taken := k.held.LoadOrStore(key, mine)
		if !taken {
			return func() { k.held.Delete(key); close(mine) }, nil
		}
		ended, _ := theirs.(chan struct{})
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Try takes the key's turn only if it is free now.
func (k *Keyed) Try(key string) (func(), bool) {
	impatient, cancel := context.WithCancel(context.Background())
	cancel()
	done, err := k.Take(impatient, key)
	return done, err == nil
}
