package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// texts gives what an event wrote.
func (e event) texts() string {
	var change struct{ Body, Note, Result string }
	_ = json.Unmarshal(e.Change, &change) // replay reports one that is broken
	return strings.Join([]string{change.Body, change.Note, change.Result, e.Text}, "\n")
}

// checkWrites finds each acknowledged write, and lets no write be there twice, acknowledged or not.
func (c *checker) checkWrites() {
	places := map[string][]string{} // the item of each copy of a mark
	for _, e := range c.events {
		for _, mark := range markPattern.FindAllString(e.texts(), -1) {
			places[mark] = append(places[mark], e.ItemID)
		}
	}
	for _, a := range c.answers {
		mark := markPattern.FindString(a.Text)
		places[mark] = append(places[mark], a.Item)
	}
	for mark, items := range places {
		if mark != "" && len(items) > 1 {
			c.fail(writesOnce, "the write %s landed %d times, on %s", mark, len(items), items)
		}
	}
	picks := map[string]string{}
	for _, seen := range c.facts(acknowledged) {
		// A duplicate delivery's reply may name no item.
		if items := places[seen.Mark]; len(items) == 0 || seen.Item != "" && items[0] != seen.Item {
			c.fail(writesOnce, "the write %s on %s was acknowledged, but is on %s", seen.Mark, seen.Item, items)
		}
		if first := picks[seen.Offer]; first != "" && seen.Offer != "" {
			c.fail(writesOnce, "the picks %s and %s both won the offer %s on %s", first, seen.Mark, seen.Offer, seen.Item)
		}
		picks[seen.Offer] = seen.Mark
	}
}

// checkAnswers holds each receipt against what the agents really read.
func (c *checker) checkAnswers() {
	done := map[string]bool{}
	for _, s := range c.sessions {
		done[s.id()] = s.State == api.StateDone
	}
	readers, takenBack := map[string][]string{}, map[string]bool{}
	for _, seen := range c.facts(read) {
		for _, mark := range seen.Names {
			readers[mark] = append(readers[mark], seen.Session)
		}
	}
	for _, seen := range c.facts(undone) {
		takenBack[seen.Mark] = true
	}
	for _, a := range c.answers {
		mark, task := markPattern.FindString(a.Text), c.items[a.Item]
		if task != nil && task.IsAsk() {
			task = c.items[task.Parent]
		}
		if mark == "" || task == nil {
			continue // it was for the server, not for an agent
		}
		actedOn := func(session string) bool { return done[session] && strings.HasPrefix(session, task.ID) }
		switch {
		case a.Receipt == api.ReceiptWithdrawn:
			c.checkWithdrawal(a, readers[mark])
		case takenBack[mark]:
			c.fail(writesOnce, "the undo of the answer %s on %s was acknowledged, but it is %s", a.ID, a.Item, a.Receipt)
		case a.Receipt == api.ReceiptHandled && !slices.ContainsFunc(readers[mark], actedOn):
			c.fail(answersDelivered, "the answer %s for %s is handled, but no session that finished had read it (read by: %s)", a.ID, task.ID, readers[mark])
		case a.Receipt != api.ReceiptHandled && (!task.Awaits(a.ID) || task.Lane == api.LaneDone):
			c.fail(answersDelivered, "the answer %s is %s, but its task %s is in %s and doesn't wait to act on it", a.ID, a.Receipt, task.ID, task.Lane)
		}
	}
}

func (c *checker) checkWithdrawal(a answer, readers []string) {
	thread := c.threads[a.Item]
	thread = thread[1+slices.IndexFunc(thread, func(e item.Event) bool { return e.Answer == a.ID }):]
	switch undo := slices.IndexFunc(thread, func(e item.Event) bool { return e.Type == api.EventUndone }); {
	case undo < 0:
		c.fail(answersDelivered, "the answer %s on %s is withdrawn, but nobody undid it", a.ID, a.Item)
	case thread[undo].At.Before(a.Due) && readers != nil:
		c.fail(answersDelivered, "the answer %s on %s was undone while it was held, but %s read it", a.ID, a.Item, readers)
	}
}

// checkSessions follows each finished session's result into the ledger, and its file into later checkouts.
func (c *checker) checkSessions() {
	results, finished := map[string]string{}, map[string][]session{}
	for _, seen := range c.facts(printed) {
		results[seen.Session] = seen.Mark
	}
	for _, s := range c.sessions {
		if task := c.items[s.Item]; s.State == api.StateRunning && (task == nil || !task.Running(s.Epoch)) {
			c.fail(oneWriter, "the session %s is recorded as running, but its task has moved on", s.id())
		}
		if s.State != api.StateDone {
			continue
		}
		finished[s.Item] = append(finished[s.Item], s)
		holdsResult := func(e item.Event) bool {
			return e.Actor.ID == s.id() && strings.Contains(event{Event: e}.texts(), results[s.id()])
		}
		if results[s.id()] == "" || !slices.ContainsFunc(c.threads[s.Item], holdsResult) {
			c.fail(workKept, "the session %s is done, but its agent's result %q is not in the thread", s.id(), results[s.id()])
		}
	}
	for _, seen := range c.facts(found) {
		task, epoch := item.SplitSessionID(seen.Session)
		for _, earlier := range finished[task] {
			if earlier.Epoch < epoch && !slices.Contains(seen.Names, earlier.id()) {
				c.fail(workKept, "the checkout of %s lacked the work of %s, which was done; it had %s", seen.Session, earlier.id(), seen.Names)
			}
		}
	}
}

func (e *evidence) facts(kind fact) []entry {
	return slices.DeleteFunc(slices.Clone(e.journal), func(seen entry) bool { return seen.Fact != kind })
}
