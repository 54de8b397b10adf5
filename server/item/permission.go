package item

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

const (
	maxRequests = 20   // open for one task
	maxShown    = 2000 // bytes of an action in a row, and of a denial's note

	optionAllow = 1
	// OptionAlways is the pick that also grants a standing permission.
	OptionAlways = 3
)

// Request is what makes an ask a permission request.
type Request struct {
	api.Permission
	Digest  string `json:"digest"`            // of the whole action, which binds the decision to it
	Decider string `json:"decider,omitempty"` // the sponsor, if it comes from their own machine
	Prefix  string `json:"prefix,omitempty"`  // what a standing permission would cover
}

// Decision is a verdict that waits for its agent. It is good once.
type Decision struct {
	Digest  string      `json:"digest"`
	Verdict api.Verdict `json:"verdict"`
	Note    string      `json:"note,omitempty"`
	By      string      `json:"by"`
	Due     time.Time   `json:"due"`
	Answer  string      `json:"answer,omitempty"`
}

// Permit gives a session the verdict on an action, or else sees that a row asks
// for one. It also says how long a verdict is still held.
func (b *Board) Permit(session api.Actor, in api.Permission) (reply api.Decision, held time.Duration, err error) {
	reply.Verdict = api.VerdictPending
	digest := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q", in.Tool, in.Action)))
	err = b.play(session, func(m *move) error {
		task := m.edit(TaskOf(session), api.EventSettled).item
		i := slices.IndexFunc(task.Decisions, func(d Decision) bool {
			return d.Digest == digest && (task.Session.Shared || d.By == task.Sponsor)
		})
		if i < 0 {
			return m.request(task, in, digest)
		}
		decision := task.Decisions[i]
		if held = decision.Due.Sub(b.Now); held <= 0 {
			reply = api.Decision{Verdict: decision.Verdict, Note: decision.Note}
			task.Decisions = without(task.Decisions, func(d Decision) bool { return d == decision })
			m.handle(decision)
		}
		return nil
	})
	return reply, held, err
}

func (m *move) request(task *Item, in api.Permission, digest string) error {
	decider, open := task.Sponsor, m.openRequests(task)
	if task.Session.Shared {
		decider = ""
	}
	if slices.ContainsFunc(open, func(ask *Item) bool { return ask.Request.Digest == digest && ask.Request.Decider == decider }) {
		return nil
	}
	if len(open)+len(task.Decisions) >= maxRequests {
		return api.Refuse(http.StatusTooManyRequests, "This task has %d permission requests waiting, which is the limit.", maxRequests)
	}
	action := visible(in.Action)
	shown := api.Permission{Tool: visible(in.Tool), Action: api.Clip(action, maxShown), Command: in.Command, Clipped: len(action) > maxShown}
	ask := &Item{
		ID: m.board.NewID(), CreatedAt: m.board.Now, Filer: m.actor.ID, Kind: api.KindQuestion, Status: api.StatusOpen,
		Priority: task.Priority, Project: task.Project, Parent: task.ID, Runtime: task.Runtime, Owner: cmp.Or(decider, task.Owner), Askers: []string{task.ID},
		Title: fmt.Sprintf("Allow %s for “%s”?", api.Line(shown.Tool, 40), api.Line(task.Title, 200)), Body: prose.Fence(action),
		Request: &Request{Permission: shown, Digest: digest, Decider: decider},
		Offer:   m.serverOffer("Allow", "Deny", api.ActionReply),
	}
	if prefix := Prefix(in); prefix != "" && task.Project != "" {
		ask.Request.Prefix = prefix
		always := fmt.Sprintf("Always allow “%s …” in %s, with no sandbox", prefix, task.Project)
		ask.Offer.Options = append(ask.Offer.Options, api.Option{Text: always, Action: api.ActionReply})
	}
	m.begin(&Item{}, ask, api.EventCreated)
	m.progress()
	return nil
}

func (m *move) openRequests(task *Item) (open []*Item) {
	for _, id := range task.Asks {
		if ask := m.get(id); ask != nil && ask.Request != nil && ask.IsOpen() {
			open = append(open, ask)
		}
	}
	return open
}

// dropRequests withdraws the permission requests of an agent that no longer waits for them.
func (m *move) dropRequests(task *Item) {
	for _, ask := range m.openRequests(task) {
		m.withdrawAsk(ask.ID)
	}
}

func (m *move) mayDecide(ask *Item) error {
	if decider := ask.Request.Decider; decider != "" && decider != m.actor.ID {
		return api.Forbidden("This would run on its sponsor's own machine, so only they can decide.")
	}
	return nil
}

// mayPatchRequest lets a request be assigned or closed, which denies it. What it shows never changes.
func (m *move) mayPatchRequest(ask *Item, in api.Patch) error {
	if in.Status != nil && *in.Status == api.StatusDone {
		in.Status = nil
	}
	if in.Owner, in.Priority = nil, nil; !m.byPerson() || !reflect.ValueOf(in).IsZero() {
		return api.Forbidden("A permission request can't be changed. A person allows, denies or closes it.")
	}
	return m.mayDecide(ask)
}

// rule is a person's answer to a request. Words alone deny it.
func (r reply) rule(ask *Item) error {
	if !ask.IsOpen() {
		return api.Conflict("This request was decided or withdrawn. Reply to its task instead.")
	}
	if err := r.mayDecide(ask); err != nil {
		return err
	}
	decision := Decision{Verdict: api.VerdictDeny, Note: api.Clip(r.words, maxShown), Answer: r.answer.ID}
	if r.answer.Option == optionAllow || r.answer.Option == OptionAlways {
		decision.Verdict = api.VerdictAllow
	}
	ask.Status = api.StatusDone
	task := r.answered(ask.Askers[0], r.answer.ID)
	r.decide(ask, decision)
	// A parked task resumes with the answer, and a running one needs it if words came with a yes.
	if !task.Running(task.Epoch) || decision.Verdict == api.VerdictAllow && r.words != "" {
		return r.send(task)
	}
	r.vetAnswer(task)
	return nil
}

func (m *move) decide(ask *Item, decision Decision) {
	task := m.edit(ask.Askers[0], api.EventSettled).item
	decision.Digest, decision.By, decision.Due = ask.Request.Digest, m.actor.ID, m.board.Now.Add(m.hold)
	task.Decisions = append(task.Decisions, decision)
}

// handle marks a decision's answer as handled, unless the agent has yet to read it.
func (m *move) handle(decision Decision) {
	if decision.Answer != "" && !m.get(TaskOf(m.actor)).Awaits(decision.Answer) {
		m.Receipts = append(m.Receipts, Receipt{decision.Answer, api.ReceiptHandled})
	}
}

// recallDecision takes back the verdict that an action gave, while no agent can have had it.
func (m *move) recallDecision(task, before, after *Item) error {
	if len(after.Decisions) <= len(before.Decisions) {
		return nil
	}
	given := after.Decisions[len(after.Decisions)-1]
	isGiven := func(d Decision) bool { return d.Digest == given.Digest && d.Due.Equal(given.Due) }
	if !slices.ContainsFunc(task.Decisions, isGiven) || given.Verdict == api.VerdictAllow && !given.Due.After(m.board.Now) {
		return api.Conflict("The agent has that decision already. Stop the task if it must not go on.")
	}
	task.Decisions = without(task.Decisions, isGiven)
	return nil
}
