// Package item holds Intray's rules: who may write what, lanes, offers, answers
// and sessions. It is pure. A Board is handed the items, the time and a source
// of ids, and each rule either refuses or yields events.
package item

import (
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// Item is all that the rules know of one row. Its JSON form is what is stored,
// and its events are patches of that form, so these names must not change.
//
// An Item on a Board is never modified: a rule replaces it with a changed copy.
type Item struct {
	ID        string    `json:"id"`
	Seq       int64     `json:"seq"`
	Born      int64     `json:"born"`    // the sequence that created it
	Entered   int64     `json:"entered"` // the sequence that put it in its lane
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	Filer     string    `json:"filer"` // the id of the actor who created it

	Kind     api.Kind     `json:"kind"`
	Status   api.Status   `json:"status"`
	Lane     api.Lane     `json:"lane"`
	Priority api.Priority `json:"priority"`
	Project  string       `json:"project,omitempty"`
	Parent   string       `json:"parent,omitempty"`
	Runtime  string       `json:"runtime"`
	Key      string       `json:"key,omitempty"`
	Owner    string       `json:"owner,omitempty"`
	Sponsor  string       `json:"sponsor,omitempty"`
	OwnedAt  time.Time    `json:"owned_at,omitzero"` // since when an open ask has been with its owner

	Agent   string   `json:"agent,omitempty"`
	Timeout int      `json:"timeout,omitempty"` // seconds, for each session
	Plan    bool     `json:"plan,omitempty"`
	Model   string   `json:"model,omitempty"`
	Effort  string   `json:"effort,omitempty"`
	Labels  []string `json:"labels,omitempty"`

	Title       string `json:"title"`
	Summary     string `json:"summary,omitempty"`
	Body        string `json:"body,omitempty"`
	Note        string `json:"note,omitempty"`
	Result      string `json:"result,omitempty"`
	ResultNewer bool   `json:"result_newer,omitempty"` // than the body

	// What a person holds against agents.
	TitleHeld bool `json:"title_held,omitempty"`
	BodyHeld  bool `json:"body_held,omitempty"`
	Closed    bool `json:"closed,omitempty"`

	Proposed bool   `json:"proposed,omitempty"` // a task that nobody has approved
	Parked   bool   `json:"parked,omitempty"`
	Offer    *Offer `json:"offer,omitempty"`
	Spent    *Spent `json:"spent,omitempty"`

	Askers []string `json:"askers,omitempty"` // of an ask: the tasks that get its answer
	Party  string   `json:"party,omitempty"`  // of an ask: whose words it holds, or mixed
	Asks   []string `json:"asks,omitempty"`   // of a task: the open asks that it waits on

	After     []string  `json:"after,omitempty"`   // the items that must finish before the task starts
	Waiters   []string  `json:"waiters,omitempty"` // the tasks that have this item in After
	NotBefore time.Time `json:"not_before,omitzero"`

	Chain   int `json:"chain,omitempty"`   // how many tasks in a row started each other, with no person between
	Spawned int `json:"spawned,omitempty"` // how many it has started so

	Quiet  bool `json:"quiet,omitempty"`  // it stays out of the inbox if it has nothing to report
	Silent bool `json:"silent,omitempty"` // it is done, and nobody need read it

	Steps   []string `json:"steps,omitempty"` // of a run
	Flow    *Flow    `json:"flow,omitempty"`  // of a step
	Choice  *Choice  `json:"choice,omitempty"`
	Skipped bool     `json:"skipped,omitempty"`

	Request   *Request   `json:"request,omitempty"`   // of a permission request
	Decisions []Decision `json:"decisions,omitempty"` // of a task: verdicts that its agent has not yet had

	Session  *Session  `json:"session,omitempty"` // the one that is queued or running
	Epoch    int       `json:"epoch,omitempty"`
	Attempts int       `json:"attempts,omitempty"`
	Failed   bool      `json:"failed,omitempty"`
	Worker   string    `json:"worker,omitempty"` // the id of the worker that holds its conversation
	Late     []int     `json:"late,omitempty"`   // epochs whose late result is in the thread
	Pending  []Pending `json:"pending,omitempty"`
	Unvetted *Unvetted `json:"unvetted,omitempty"`

	Reviewed string     `json:"reviewed,omitempty"` // the commit that may be merged, until anything could change the work
	Unmerged bool       `json:"unmerged,omitempty"` // it has offered work that has not landed
	Merged   string     `json:"merged,omitempty"`
	Merge    *Merge     `json:"merge,omitempty"`
	Pull     *Pull      `json:"pull,omitempty"`
	Heard    []string   `json:"heard,omitempty"` // what the forge has said already
	Preview  *Preview   `json:"preview,omitempty"`
	Taker    *api.Actor `json:"taker,omitempty"` // who has taken the task over
	Guard    *Guard     `json:"guard,omitempty"`

	Last *Action `json:"last,omitempty"`
}

// IsAsk reports whether the item is a question or a review.
func (it *Item) IsAsk() bool { return isAsk(it.Kind) }

func isAsk(kind api.Kind) bool { return kind == api.KindQuestion || kind == api.KindReview }

// IsOpen reports whether the item is open or blocked.
func (it *Item) IsOpen() bool { return it.Status != api.StatusDone }

// Related lists the items that a rule may change along with this one. A Board
// must hold them too, and theirs in turn.
func (it *Item) Related() []string {
	related := slices.Concat(it.Askers, it.Asks, it.Steps)
	if it.Flow != nil {
		related = append(related, it.Flow.Run)
	}
	return related
}

// Neighbours lists the items that this one waits for or holds up. A Board must
// hold them too, but not theirs, so that a long chain of tasks costs no more than a short one.
func (it *Item) Neighbours() []string { return slices.Concat(it.After, it.Waiters) }

// clone copies all that a rule may modify in place.
func (it *Item) clone() *Item {
	c := *it
	c.Askers, c.Asks = slices.Clone(it.Askers), slices.Clone(it.Asks)
	c.Late, c.Pending = slices.Clone(it.Late), slices.Clone(it.Pending)
	c.After, c.Waiters, c.Decisions = slices.Clone(it.After), slices.Clone(it.Waiters), slices.Clone(it.Decisions)
	if it.Session != nil {
		c.Session = new(*it.Session)
	}
	if it.Unvetted != nil {
		c.Unvetted = new(*it.Unvetted)
		c.Unvetted.Answers = slices.Clone(it.Unvetted.Answers)
	}
	return &c
}

// without removes the elements that match. It gives nil when none is left,
// which is how an empty list comes back from storage.
func without[T any](list []T, match func(T) bool) []T {
	if list = slices.DeleteFunc(list, match); len(list) == 0 {
		return nil
	}
	return list
}

func is(id string) func(string) bool { return func(other string) bool { return other == id } }
