package item_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

var (
	owner    = api.Actor{Kind: api.ActorPerson, ID: "owner", Name: "owner@example.com"}
	teammate = api.Actor{Kind: api.ActorPerson, ID: "teammate", Name: "teammate@example.com"}
	outsider = api.Actor{Kind: api.ActorAgent, ID: "outsider", Name: "agent"}
	worker   = api.Actor{Kind: api.ActorWorker, ID: "worker", Name: "worker"}
)

const optionsSection = "\n\n## Options\n1. Yes (recommended)\n2. No"

func newBoard() *item.Board {
	ids := 0
	return &item.Board{
		Now:   time.Date(2027, 1, 5, 9, 0, 0, 0, time.UTC),
		NewID: func() string { ids++; return fmt.Sprintf("%012d", ids) },
		Items: map[string]*item.Item{}, Hosts: map[string]bool{owner.ID: true}, Checkpoints: map[string]string{},
	}
}

func sessionOf(task *item.Item) api.Actor {
	return api.Actor{Kind: api.ActorSession, ID: item.SessionID(task.ID, task.Epoch), Name: "claude"}
}

func lastAction(b *item.Board, log []item.Event, id string) map[int64]item.Event {
	events := map[int64]item.Event{}
	if last := b.Items[id].Last; last != nil {
		for _, mark := range last.Marks {
			events[mark.Seq] = log[mark.Seq-1]
		}
	}
	return events
}

// table plays rules that are expected to succeed.
type table struct {
	*item.Board
	t *testing.T
}

func newTable(t *testing.T) table { return table{newBoard(), t} }

func (b table) file(actor api.Actor, in api.NewItem) string {
	b.t.Helper()
	require.NoError(b.t, item.CheckNew(&in))
	filed, err := b.File(actor, in)
	require.NoError(b.t, err)
	return filed.ID
}

func (b table) patch(actor api.Actor, id string, in api.Patch) api.Patched {
	b.t.Helper()
	if in.Options != nil {
		in.Options = new(*in.Options) // the check tidies in place, and tests share patches
	}
	require.NoError(b.t, item.CheckPatch(&in))
	patched, err := b.Patch(actor, id, in)
	require.NoError(b.t, err)
	return patched
}

func (b table) answer(actor api.Actor, id string, in api.NewAnswer) {
	b.t.Helper()
	if in.Option != 0 {
		in.Offer = b.row(id).Offer.ID
	}
	_, err := b.Answer(actor, id, in)
	require.NoError(b.t, err)
}

func (b table) claim(id string) api.Actor {
	b.t.Helper()
	require.NoError(b.t, b.Claim(id, item.Holder{Worker: worker}))
	return sessionOf(b.Items[id])
}

// running files a task and gives it with its session.
func (b table) running() (string, api.Actor) {
	id := b.file(owner, api.NewItem{Title: "Task", Body: "The body."})
	return id, b.claim(id)
}

func (b table) finish(session api.Actor, outcome api.State, result string) {
	b.t.Helper()
	require.NoError(b.t, b.Finish(session, api.Finish{Outcome: outcome, Result: result}))
}

func (b table) undo(actor api.Actor, id string) error {
	_, err := b.Undo(actor, id, lastAction(b.Board, b.Events, id))
	return err
}

func (b table) row(id string) api.Row { return b.Items[id].Row() }

func ask(title string) api.NewItem {
	return api.NewItem{Title: title, Kind: api.KindQuestion, Body: "Well?" + optionsSection}
}

var closing = api.Patch{Status: new(api.StatusDone)}
