package ledger

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/intray/intray/db/ledgerdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// write stores the batch's outcome, a statement for each table, and commits it in the same round trip.
func (b *Batch) write(ctx context.Context) error {
	if len(b.Events) > 0 {
		q := ledgerdb.New(b.DB)
		err := errors.Join(
			b.writeItems(ctx, q), b.writeCounts(ctx, q), b.writeEvents(ctx, q),
			b.writeAnswers(ctx, q), b.writeReceipts(ctx, q), b.writeRuns(ctx, q),
			q.HeadAdvance(ctx, b.Seq, b.WorkspaceID),
		)
		if err != nil {
			return err
		}
	}
	for _, effect := range b.effects {
		if err := effect(ctx); err != nil {
			return err
		}
	}
	return b.DB.Commit(ctx)
}

// Changes yields each item that the batch changed: as it was stored, nil if it is new, and as it is now.
func (b *Batch) Changes(yield func(old, it *item.Item) bool) {
	for _, event := range b.Events {
		if it := event.Item; it == b.Items[it.ID] && !yield(b.stored[it.ID], it) {
			return
		}
	}
}

func (b *Batch) writeItems(ctx context.Context, q *ledgerdb.Queries) error {
	p := ledgerdb.ItemStoreParams{WorkspaceID: b.WorkspaceID}
	for old, it := range b.Changes {
		var queued item.Session
		if it.Queued() {
			queued = *it.Session
		}
		texts := it
		rewritten := old == nil || old.Body != it.Body || old.Note != it.Note || old.Result != it.Result
		if !rewritten {
			texts = &item.Item{}
		}
		p.ID, p.Born, p.Entered = append(p.ID, it.ID), append(p.Born, it.Born), append(p.Entered, it.Entered)
		p.Lane, p.Project, p.Owner = append(p.Lane, string(it.Lane)), append(p.Project, it.Project), append(p.Owner, it.Owner)
		p.Priority, p.DueAt = append(p.Priority, it.Rank()), append(p.DueAt, orEpoch(queued.Due))
		p.QueuedAt, p.WakeAt = append(p.QueuedAt, orEpoch(queued.Since)), append(p.WakeAt, orEpoch(it.WakeAt()))
		p.OwnedAt, p.LastWorker = append(p.OwnedAt, orEpoch(it.OwnedAt)), append(p.LastWorker, it.Worker)
		p.Labels, p.Agent = append(p.Labels, strings.Join(it.Labels, " ")), append(p.Agent, it.Agent)
		p.Queued, p.Answered = append(p.Queued, it.Queued()), append(p.Answered, it.Pending != nil)
		p.Host, p.Runtime = append(p.Host, it.Host()), append(p.Runtime, it.Needs())
		p.Errand = append(p.Errand, it.HasErrand())
		p.OpenKey, p.AskPrint = append(p.OpenKey, it.OpenKey()), append(p.AskPrint, it.OpenPrint())
		p.State, p.Rewritten = append(p.State, string(it.State())), append(p.Rewritten, rewritten)
		p.Body, p.Note, p.Result = append(p.Body, texts.Body), append(p.Note, texts.Note), append(p.Result, texts.Result)
	}
	return q.ItemStore(ctx, p)
}

// orEpoch gives what the schema has for no time.
func orEpoch(t time.Time) time.Time {
	if t.IsZero() {
		return time.Unix(0, 0)
	}
	return t
}

func (b *Batch) writeCounts(ctx context.Context, q *ledgerdb.Queries) error {
	type counter struct{ lane, project, owner string }
	moved := map[counter]int64{}
	for old, it := range b.Changes {
		if old != nil {
			moved[counter{string(old.Lane), old.Project, old.Owner}]--
		}
		moved[counter{string(it.Lane), it.Project, it.Owner}]++
	}
	p := ledgerdb.LaneCountAddParams{WorkspaceID: b.WorkspaceID}
	for c, items := range moved {
		if items != 0 {
			p.Lane, p.Project, p.Owner = append(p.Lane, c.lane), append(p.Project, c.project), append(p.Owner, c.owner)
			p.Items = append(p.Items, items)
		}
	}
	if p.Items == nil {
		return nil
	}
	return q.LaneCountAdd(ctx, p)
}

func (b *Batch) writeEvents(ctx context.Context, q *ledgerdb.Queries) error {
	answerSize := map[string]int{}
	for _, answer := range b.Answers {
		answerSize[answer.ID] = len(answer.Text)
	}
	p := ledgerdb.EventAppendParams{WorkspaceID: b.WorkspaceID, At: b.Now}
	for _, e := range b.Events {
		was := "null"
		if e.Was != nil {
			was = string(e.Was)
		}
		p.Seq, p.ItemID, p.Type = append(p.Seq, e.Seq), append(p.ItemID, e.Item.ID), append(p.Type, string(e.Type))
		p.ActorKind, p.ActorID = append(p.ActorKind, string(e.Actor.Kind)), append(p.ActorID, e.Actor.ID)
		p.ActorName, p.AnswerID = append(p.ActorName, e.Actor.Name), append(p.AnswerID, e.Answer)
		p.Change, p.Was, p.Text = append(p.Change, string(e.Change)), append(p.Was, was), append(p.Text, e.Text)
		p.Size = append(p.Size, len(e.Change)+len(e.Text)+answerSize[e.Answer])
	}
	return q.EventAppend(ctx, p)
}

func (b *Batch) writeAnswers(ctx context.Context, q *ledgerdb.Queries) error {
	if b.Answers == nil {
		return nil
	}
	seq := map[string]int64{}
	for _, e := range b.Events {
		seq[e.Answer] = e.Seq
	}
	p := ledgerdb.AnswerInsertParams{WorkspaceID: b.WorkspaceID, At: b.Now}
	for _, a := range b.Answers {
		p.ID, p.ItemID, p.Seq = append(p.ID, a.ID), append(p.ItemID, a.Item), append(p.Seq, seq[a.ID])
		p.DueAt, p.Option, p.ByName = append(p.DueAt, a.Due), append(p.Option, a.Option), append(p.ByName, a.By)
		p.Receipt, p.Text = append(p.Receipt, string(a.Receipt)), append(p.Text, a.Text)
		p.Title, p.Question = append(p.Title, a.Title), append(p.Question, a.Question)
	}
	return q.AnswerInsert(ctx, p)
}

func (b *Batch) writeReceipts(ctx context.Context, q *ledgerdb.Queries) error {
	answers := map[api.Receipt][]string{}
	for _, r := range b.Receipts {
		answers[r.Receipt] = append(answers[r.Receipt], r.Answer)
	}
	for receipt, ids := range answers {
		if err := q.AnswerMark(ctx, string(receipt), b.WorkspaceID, ids); err != nil {
			return err
		}
	}
	return nil
}

// writeRuns gives each session one row: its holder from the claim, its state from what came last.
func (b *Batch) writeRuns(ctx context.Context, q *ledgerdb.Queries) error {
	if b.Runs == nil {
		return nil
	}
	p := ledgerdb.SessionStoreParams{WorkspaceID: b.WorkspaceID, At: b.Now}
	row := map[string]int{}
	for _, run := range b.Runs {
		id, holder := item.SessionID(run.Item, run.Epoch), run.Holder
		if i, seen := row[id]; seen {
			p.State[i], p.Cause[i] = string(run.State), run.Cause
			continue
		}
		row[id] = len(p.ItemID)
		p.ItemID, p.Epoch = append(p.ItemID, run.Item), append(p.Epoch, run.Epoch)
		p.State, p.Cause = append(p.State, string(run.State)), append(p.Cause, run.Cause)
		p.WorkerID, p.WorkerName = append(p.WorkerID, holder.Worker.ID), append(p.WorkerName, holder.Worker.Name)
		p.Runtime, p.TokenHash = append(p.Runtime, holder.Runtime), append(p.TokenHash, holder.TokenHash)
		p.Project = append(p.Project, b.Items[run.Item].Project)
	}
	return q.SessionStore(ctx, p)
}
