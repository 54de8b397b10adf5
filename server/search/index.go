package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/segmentio/encoding/json"

	"github.com/intray/intray/db/searchdb"
	"github.com/intray/intray/server/api"
)

const (
	indexEvery = 3 * time.Second
	// Indexing gives way to a burst of writes, but only until it is this many events behind.
	maxLag = 200_000

	stepEvents = 2000
	stepBytes  = 4 << 20

	// These keep a thread's words within the 1 MB that a tsvector holds.
	maxNewWords    = 12_000 // in one step
	maxThreadWords = 20_000 // past this, a thread gets no more
)

// Run keeps every workspace's index near its head until ctx ends.
func (x *Index) Run(ctx context.Context) {
	var heads map[string]int64
	for tick := time.Tick(indexEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		lags, err := searchdb.New(x.Pool).IndexLags(ctx)
		before := heads
		heads = map[string]int64{}
		for _, lag := range lags {
			heads[lag.WorkspaceID] = lag.Seq
			last, seen := before[lag.WorkspaceID]
			if seen && lag.Seq-last < stepEvents || lag.Seq-lag.Indexed > maxLag {
				err = cmp.Or(err, x.CatchUp(ctx, lag.WorkspaceID))
			}
		}
		if err != nil && ctx.Err() == nil {
			x.Log.Warn("Could not index for search", "error", err)
		}
	}
}

// CatchUp indexes a workspace's changes so far, or as many as it can in a moment.
func (x *Index) CatchUp(ctx context.Context, workspaceID string) error {
	_, err := x.catchUp(ctx, workspaceID)
	return err
}

// catchUp also gives the workspace's sequence.
func (x *Index) catchUp(ctx context.Context, workspaceID string) (int64, error) {
	head, err := searchdb.New(x.Pool).IndexLag(ctx, workspaceID)
	lag := head.Seq - head.Indexed
	for start := time.Now(); err == nil && lag > 0 && time.Since(start) < catchUpFor; {
		err = pgx.BeginFunc(ctx, x.Pool, func(tx pgx.Tx) error {
			indexed, err := step(ctx, searchdb.New(tx), workspaceID)
			if lag -= indexed; indexed == 0 {
				lag = 0 // another replica was quicker
			}
			return err
		})
	}
	if err != nil {
		return 0, fmt.Errorf("index for search: %w", err)
	}
	return head.Seq, nil
}

// thread is the words that a step has found for one item.
type thread struct {
	seq   int64
	words map[string]bool
	moved bool // its tags have changed
}

// step indexes the next run of events, and counts them.
func step(ctx context.Context, q *searchdb.Queries, workspaceID string) (int64, error) {
	after, err := q.IndexLock(ctx, workspaceID)
	if err != nil {
		return 0, err
	}
	events, err := q.EventTexts(ctx, workspaceID, after, after+stepEvents, stepBytes)
	if err != nil || len(events) == 0 {
		return 0, err
	}
	threads := map[string]*thread{}
	for _, event := range events {
		if threads[event.ItemID] == nil {
			threads[event.ItemID] = &thread{words: map[string]bool{}}
		}
		if event.Type == string(api.EventRedacted) {
			err = threads[event.ItemID].reread(ctx, q, workspaceID, event.ItemID)
		} else {
			err = threads[event.ItemID].add(workspaceID, event)
		}
		if err != nil {
			return 0, err
		}
	}
	p := searchdb.WordsAddParams{WorkspaceID: workspaceID, Mark: lexeme(workspaceID, ""), Era: era, Most: maxThreadWords}
	for id, t := range threads {
		if len(t.words) > 0 || t.moved {
			p.ItemID, p.Seq = append(p.ItemID, id), append(p.Seq, t.seq)
			p.Words = append(p.Words, strings.Join(slices.Collect(maps.Keys(t.words)), " "))
		}
	}
	last := events[len(events)-1].Seq
	return last - after, cmp.Or(q.WordsAdd(ctx, p), q.IndexAdvance(ctx, last, workspaceID))
}

func (t *thread) add(workspaceID string, event searchdb.EventTextsRow) error {
	var change struct {
		Title, Body, Note, Result string
		Lane, Project, Owner      *string
	}
	if err := json.Unmarshal(event.Change, &change); err != nil {
		return fmt.Errorf("decode event %d: %w", event.Seq, err)
	}
	t.moved = t.moved || cmp.Or(change.Lane, change.Project, change.Owner) != nil
	for _, text := range []string{change.Title, event.Answer, change.Result, change.Note, event.Text, change.Body} {
		for word := range words(text) {
			if t.seq = event.Seq; len(t.words) >= maxNewWords {
				return nil
			}
			t.words[lexeme(workspaceID, word)] = true
		}
	}
	return nil
}

// reread forgets a thread's words and finds them again.
func (t *thread) reread(ctx context.Context, q *searchdb.Queries, workspaceID, id string) error {
	clear(t.words)
	events, err := q.ThreadTexts(ctx, workspaceID, id)
	for _, event := range events {
		err = cmp.Or(err, t.add(workspaceID, searchdb.EventTextsRow(event)))
	}
	return cmp.Or(err, q.WordsDelete(ctx, workspaceID, id))
}
