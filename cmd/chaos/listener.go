package main

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/intray/intray/server/api"
)

// stays holds, for each listener, how many frames it reads before it leaves and resumes, on either server.
var stays = []int{math.MaxInt, math.MaxInt, 50, 3}

var errLeaving = errors.New("the listener is leaving")

// listener follows the stream from its start.
type listener struct {
	stay   int
	cursor atomic.Int64
	heard  []heard
}

// heard is a change as a listener got it.
type heard struct {
	seq, rowSeq int64
	kind        api.EventType
	item        string
}

func (l *listener) listen(ctx context.Context, t *trial) {
	for away := time.Duration(0); sleep(ctx, away); away = pollEvery {
		frames := 0
		err := t.members[0].Stream(ctx, l.cursor.Load(), func(changes []api.Change) error {
			for _, change := range changes {
				l.heard = append(l.heard, heard{change.Seq, change.Item.Seq, change.Type, change.Item.ID})
			}
			if last := changes[len(changes)-1].Seq; l.cursor.Swap(last) < last {
				t.moves.Add(1)
			}
			if frames++; frames == l.stay {
				return errLeaving
			}
			return nil
		})
		if api.Final(err) {
			t.complain(streamsWhole, "a stream was refused after change %d: %v", l.cursor.Load(), err)
			return
		}
	}
}
