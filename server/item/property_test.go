package item_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// game plays random commands. Each gets a board with only what the ledger
// would load for it, read back from the stored form.
type game struct {
	*rand.Rand
	t     *testing.T
	board *item.Board

	ids      []string
	stored   map[string]*item.Item
	log      []item.Event
	receipts map[string]api.Receipt
	running  map[string]bool
	expanded map[string]bool
	sessions []api.Actor // ended ones too

	lands bool              // most commands on a task are about merging it
	work  map[string]string // the commit of each task's checkpoint
}

func TestNoSequenceOfCommandsBreaksAnInvariant(t *testing.T) {
	t.Parallel()
	for seed := range uint64(140) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := &game{
				Rand: rand.New(rand.NewPCG(seed, 0)), t: t, board: newBoard(),
				stored: map[string]*item.Item{}, receipts: map[string]api.Receipt{}, running: map[string]bool{},
				lands: seed >= 100, work: map[string]string{},
			}
			for range 250 {
				g.turn()
			}
			require.Greater(t, len(g.log), 50)
			for _, id := range g.ids {
				folded, err := item.Fold(slices.DeleteFunc(slices.Clone(g.log), func(e item.Event) bool { return e.Item.ID != id }))
				require.NoError(t, err)
				require.Equal(t, encoded(t, g.stored[id]), encoded(t, folded))
			}
		})
	}
}

func encoded(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func oneOf[T any](g *game, choices ...T) T { return choices[g.IntN(len(choices))] }

func sometimes[T any](g *game, choices ...T) *T {
	if g.IntN(5) > 0 {
		return nil
	}
	return new(oneOf(g, choices...))
}

func (g *game) load(ids ...string) {
	for _, id := range ids {
		if it := g.read(id); it != nil && !g.expanded[id] {
			g.expanded[id] = true
			g.load(it.Related()...)
			for _, neighbour := range it.Neighbours() {
				g.read(neighbour)
			}
		}
	}
}

func (g *game) read(id string) *item.Item {
	if stored := g.stored[id]; stored != nil && g.board.Items[id] == nil {
		it, err := item.Decode(stored.State())
		require.NoError(g.t, err)
		it.Body, it.Note, it.Result = stored.Body, stored.Note, stored.Result
		g.board.Items[id] = it
	}
	return g.board.Items[id]
}

// others gives some recent items to wait for, and puts what a check for cycles needs on the board.
func (g *game) others() []string {
	if len(g.ids) == 0 {
		return nil
	}
	g.load(g.ids...)
	return []string{g.recent(), g.recent()}
}

func (g *game) recent() string { return g.ids[max(len(g.ids)-1-g.IntN(6), 0)] }

func (g *game) turn() {
	b := g.board
	b.Now = b.Now.Add(time.Duration(g.IntN(2000)) * time.Millisecond)
	b.Items, b.Outcome, g.expanded = map[string]*item.Item{}, item.Outcome{}, map[string]bool{}
	actor := oneOf(g, owner, owner, teammate, outsider)
	if len(g.sessions) > 0 && g.IntN(3) == 0 {
		actor = g.sessions[max(len(g.sessions)-1-g.IntN(3), 0)]
	}
	var id string
	if len(g.ids) > 0 {
		id = g.recent()
	}
	for tries := 0; g.lands && id != "" && tries < 3 && g.stored[id].Sponsor == "" && !offersMerge(g.stored[id]); tries++ {
		id = g.recent()
	}
	g.load(id, item.TaskOf(actor))
	loaded := map[*item.Item]string{}
	for _, it := range b.Items {
		loaded[it] = encoded(g.t, it)
	}

	if err := g.command(actor, id); err != nil {
		require.NotZero(g.t, api.StatusOf(err), "%v", err)
		require.Zero(g.t, b.Outcome, "a refusal changes nothing")
	}
	for it, was := range loaded {
		require.Equal(g.t, was, encoded(g.t, it), "an item is never modified in place")
	}
	g.record()
	for _, it := range g.stored {
		g.checkItem(it)
		g.checkLanding(it)
	}
}

func (g *game) command(actor api.Actor, id string) error {
	b, text := g.board, fmt.Sprint("Text ", g.IntN(99), ".", oneOf(g, "", "", optionsSection))
	options := []api.Option{{Text: "Go"}, {Text: "End", Action: oneOf(g, api.ActionReply, api.ActionClose)}}
	it, choice := b.Items[id], g.IntN(23)
	switch {
	case g.lands && it != nil && (it.Sponsor != "" || offersMerge(it)) && g.IntN(4) > 0:
		return g.landingCommand(actor, it)
	case it == nil || choice < 2:
		in := api.NewItem{
			Title: oneOf(g, "One?", "Two?"), Body: text, Key: oneOf(g, "", "", "key"), Start: oneOf(g, "", "", api.StartLater),
			Kind: oneOf(g, api.KindTask, api.KindTask, api.KindQuestion, api.KindQuestion, api.KindReview, api.KindDigest), Parent: oneOf(g, "", "", id),
		}
		if in.Plan = g.IntN(5) == 0; in.Kind == api.KindTask && g.IntN(3) == 0 {
			in.After = g.others()
		}
		require.NoError(g.t, item.CheckNew(&in))
		g.load(g.ids...)
		_, err := b.File(actor, in)
		return err
	case choice < 7:
		in := api.Patch{
			Title: sometimes(g, text), Body: sometimes(g, text), Note: sometimes(g, text), Result: sometimes(g, text),
			Status: sometimes(g, api.StatusOpen, api.StatusBlocked, api.StatusDone), Options: sometimes(g, options, nil),
			Priority: sometimes(g, api.PriorityLow, api.PriorityUrgent), Runtime: sometimes(g, "claude", "auto"),
			Start: sometimes(g, api.StartNow, api.StartNow, api.StartLater),
		}
		switch g.IntN(12) {
		case 0:
			in.After = new(g.others())
		case 1:
			in.NotBefore = new(b.Now.Add(9 * time.Second))
		case 2:
			in = closing
		}
		require.NoError(g.t, item.CheckPatch(&in))
		_, err := b.Patch(actor, id, in)
		return err
	case choice < 11:
		in := api.NewAnswer{Text: text, HoldMS: oneOf(g, 0, 5000)}
		if offer := it.Row().Offer; offer != nil && g.IntN(4) > 0 {
			in.Offer, in.Option, in.Text = offer.ID, oneOf(g, 1, 1, 2), oneOf(g, "", "", text)
		}
		_, err := b.Answer(actor, id, in)
		return err
	case choice < 13:
		events := lastAction(b, g.log, id)
		for _, event := range events {
			g.load(event.Item.ID)
		}
		_, err := b.Undo(actor, id, events)
		return err
	case choice < 16:
		return g.claim(it)
	case choice < 18:
		outcome := oneOf(g, api.StateDone, api.StateDone, api.StateFailed, api.StateFailed, api.StateReleased, api.StateStopped)
		return b.Finish(sessionOf(it), api.Finish{Outcome: outcome, Output: text, Park: g.IntN(2) == 0})
	case choice < 19:
		return b.Deliver(sessionOf(it), func(string) bool { return true })
	case choice < 21:
		_, _, err := b.Permit(sessionOf(it), api.Permission{Tool: "Bash", Action: oneOf(g, "make", "ls")})
		return err
	case choice < 22:
		if b.Tick(id, 20*time.Second); g.IntN(3) == 0 {
			b.Halt(id, "Over its cap.")
		}
		return nil
	default:
		b.Lapse(id, it.Epoch, g.IntN(2) == 0)
		if g.IntN(2) == 0 {
			b.Retake(worker, id, it.Epoch)
		}
		return nil
	}
}

func (g *game) claim(it *item.Item) error {
	err := g.board.Claim(it.ID, item.Holder{Worker: worker, Shared: it.Host() == "" || g.IntN(2) == 0})
	if err == nil && it.Merge == nil {
		g.sessions, g.work[it.ID] = append(g.sessions, sessionOf(g.board.Items[it.ID])), g.board.NewID()
	}
	return err
}

func (g *game) record() {
	for _, run := range g.board.Runs {
		g.running[item.SessionID(run.Item, run.Epoch)] = run.State == api.StateRunning
	}
	for _, answer := range g.board.Answers {
		g.receipts[answer.ID] = answer.Receipt
	}
	for _, receipt := range g.board.Receipts {
		g.receipts[receipt.Answer] = receipt.Receipt
	}
	for _, event := range g.board.Events {
		g.log = append(g.log, event)
		require.EqualValues(g.t, len(g.log), event.Seq, "sequences rise by one")
		old, it := g.stored[event.Item.ID], event.Item
		if old == nil {
			g.ids = append(g.ids, it.ID)
		} else {
			g.checkChange(event, old, it)
		}
		g.stored[it.ID] = it
	}
}

// checkChange holds that only a person overwrites a person, and that no answer is dropped.
func (g *game) checkChange(event item.Event, old, it *item.Item) {
	if event.Actor.Kind != api.ActorPerson && it.Merged == old.Merged {
		require.False(g.t, old.TitleHeld && (!it.TitleHeld || it.Title != old.Title), "title")
		require.False(g.t, old.BodyHeld && (!it.BodyHeld || it.Body != old.Body), "body")
		require.Equal(g.t,
			[]any{old.Closed, old.Priority, old.Runtime, old.Proposed, old.Sponsor, old.Parked},
			[]any{it.Closed, it.Priority, it.Runtime, it.Proposed, it.Sponsor, it.Parked})
	} else if event.Type == api.EventUpdated && it.Title != old.Title {
		require.True(g.t, it.TitleHeld)
	}
	for _, pending := range old.Pending {
		if !it.Awaits(pending.Answer) {
			require.Contains(g.t, []api.Receipt{api.ReceiptHandled, api.ReceiptWithdrawn}, g.receipts[pending.Answer])
		}
	}
}

func (g *game) about(it *item.Item) func(holds bool, what string) {
	return func(holds bool, what string) {
		if !holds {
			g.t.Fatalf("%s: %s\nafter %s", what, encoded(g.t, it), encoded(g.t, g.log[max(len(g.log)-3, 0):]))
		}
	}
}

// checkItem holds that no work is stranded, and that nothing runs which shouldn't.
func (g *game) checkItem(it *item.Item) {
	must := g.about(it)
	for _, id := range it.Asks {
		must(g.stored[id].Lane == api.LaneInbox, "a task waits only on asks that are in the inbox")
	}
	for _, id := range it.After {
		must(g.stored[id].Lane != api.LaneDone && slices.Contains(g.stored[id].Waiters, it.ID), "a task waits only for what is still to come")
		must(!g.waitsFor(id, it.ID), "no cycle")
	}
	for _, id := range it.Waiters {
		must(slices.Contains(g.stored[id].After, it.ID), "waiters wait")
	}
	switch it.Lane {
	case api.LaneDone:
		must(!it.IsOpen() && it.Session == nil && it.Row().Offer == nil, "nothing in done is live")
		must(it.Closed || it.Pending == nil || it.Proposed, "no waiting answer is out of sight")
	case api.LaneWorking:
		must(it.Session != nil, "working means queued or running")
	case api.LaneLater:
		must(it.Parked || it.Asks != nil || it.After != nil || !it.NotBefore.IsZero() || it.Taker != nil || awaitsForge(it), "later waits on something named")
	default:
	}
	if it.Session != nil {
		must(it.Kind == api.KindTask && it.Sponsor != "" && !it.Proposed && !it.Closed && !it.Parked && it.After == nil, "only approved, open tasks run")
	}
	if it.Proposed && it.IsOpen() {
		must(it.Offer != nil && it.Offer.Options[0].Text == "Run", "a proposal offers Run")
	}
	for epoch := 1; epoch <= it.Epoch; epoch++ {
		must(g.running[item.SessionID(it.ID, epoch)] == it.Running(epoch), "the record of sessions agrees")
	}
	for _, pending := range it.Pending {
		must(!it.Running(pending.Epoch) || !it.Withholds(pending.Answer) && !pending.Due.After(g.board.Now), "held words reach no agent")
	}
}

func (g *game) waitsFor(id, goal string) bool {
	return id == goal || slices.ContainsFunc(g.stored[id].After, func(next string) bool { return g.waitsFor(next, goal) })
}
