package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// guarantee is a promise of docs/reliability.md.
type guarantee string

const (
	writesOnce       guarantee = "Every acknowledged write is there once"
	oneWriter        guarantee = "One session at a time writes to a task"
	answersDelivered guarantee = "Every answer is delivered or shown as waiting"
	workKept         guarantee = "A finished session's work reaches the next"
	streamsWhole     guarantee = "Every stream has every change once, in order"
	nothingStranded  guarantee = "No task is stranded"
	noProcessLeft    guarantee = "No agent process is left"
	rowsTrue         guarantee = "Rows and counts follow from the events"
	staysUp          guarantee = "No program ends by itself or answers 500"
)

var guarantees = []guarantee{writesOnce, oneWriter, answersDelivered, workKept, streamsWhole, nothingStranded, noProcessLeft, rowsTrue, staysUp}

type violation struct {
	broken guarantee
	detail string
}

// checker compares what clients saw with the ledger.
type checker struct {
	*evidence

	violations []violation
	threads    map[string][]item.Event
	items      map[string]*item.Item // as their events give them
}

func (e *evidence) check() []violation {
	c := &checker{evidence: e, violations: slices.Clone(e.complaints), threads: map[string][]item.Event{}, items: map[string]*item.Item{}}
	c.replay()
	c.checkRows()
	c.checkWrites()
	c.checkAnswers()
	c.checkSessions()
	c.checkStreams()
	for pid, args := range e.processes {
		c.fail(noProcessLeft, "the process %d still runs: %q", pid, args)
	}
	return c.violations
}

func (c *checker) fail(broken guarantee, format string, args ...any) {
	c.violations = append(c.violations, violation{broken, fmt.Sprintf(format, args...)})
}

// replay folds the ledger in order, and holds each event against the state that it met.
func (c *checker) replay() {
	var last int64
	for _, e := range c.events {
		if e.Seq != last+1 {
			c.fail(writesOnce, "the ledger goes from event %d to %d", last, e.Seq)
		}
		last, c.threads[e.ItemID] = e.Seq, append(c.threads[e.ItemID], e.Event)
		after, err := item.Fold(c.threads[e.ItemID])
		if err != nil {
			c.fail(rowsTrue, "item %s: %v", e.ItemID, err)
			continue
		}
		c.checkFence(e)
		if after.IsOpen() && after.Lane == api.LaneDone {
			c.fail(nothingStranded, "event %d left the item %s open, but in no lane that people look at", e.Seq, e.ItemID)
		}
		c.items[e.ItemID] = after
	}
}

func (c *checker) checkFence(e event) {
	if before := c.items[e.ItemID]; e.Type == api.EventClaimed && (before == nil || !before.Queued()) {
		c.fail(oneWriter, "event %d claimed the task %s, which was not queued", e.Seq, e.ItemID)
	}
	if e.Actor.Kind != api.ActorSession {
		return
	}
	id, epoch := item.SplitSessionID(e.Actor.ID)
	switch task := c.items[id]; {
	case task == nil:
		c.fail(oneWriter, "event %d is by the session %s, which has no task", e.Seq, e.Actor.ID)
	case task.Epoch != epoch:
		c.fail(oneWriter, "event %d is by the session %s, but %s had been claimed", e.Seq, e.Actor.ID, item.SessionID(id, task.Epoch))
	case !task.Running(epoch) && e.Type != api.EventSettled: // which may follow from its own finish
		c.fail(oneWriter, "event %d is by the session %s, which had ended", e.Seq, e.Actor.ID)
	}
}

// checkRows also finds what is stranded, since people close every task that reaches them.
func (c *checker) checkRows() {
	if len(c.rows) != len(c.items) {
		c.fail(rowsTrue, "there are %d rows, and events of %d items", len(c.rows), len(c.items))
	}
	for _, r := range c.rows {
		stored, err := item.Decode(r.State)
		if err != nil {
			c.fail(rowsTrue, "item %s: %v", r.ID, err)
			continue
		}
		stored.Body, stored.Note, stored.Result = r.Body, r.Note, r.Result
		have, _ := json.Marshal(stored) // an item always has a JSON form
		want, _ := json.Marshal(c.items[r.ID])
		if !bytes.Equal(have, want) {
			c.fail(rowsTrue, "item %s is %s, but its events give %s", r.ID, have, want)
		}
		if r.Lane != stored.Lane || r.Queued != stored.Queued() {
			c.fail(rowsTrue, "item %s is listed in %s (queued: %t), but is %s", r.ID, r.Lane, r.Queued, have)
		}
		if r.Lane != api.LaneDone {
			c.fail(nothingStranded, "item %s never left %s: %s", r.ID, r.Lane, have)
		}
	}
}

func (c *checker) checkStreams() {
	for i, stream := range c.streams {
		right := 0
		for right < min(len(stream), len(c.events)) && stream[right].matches(c.events[right]) {
			right++
		}
		switch {
		case right < len(stream):
			c.fail(streamsWhole, "stream %d was right up to change %d, and then got %+v", i+1, right, stream[right])
		case right < len(c.events):
			c.fail(streamsWhole, "stream %d got only %d of %d changes", i+1, right, len(c.events))
		}
	}
}

func (h heard) matches(e event) bool {
	return h.seq == e.Seq && h.kind == e.Type && h.item == e.ItemID && h.rowSeq >= e.Seq
}
