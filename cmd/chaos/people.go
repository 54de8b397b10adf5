package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

// maxVisits is how often people deal with one task before they leave it for the checker to report.
const maxVisits = 20

// people file the tasks and work through the inbox, until every task is closed.
type people struct {
	*site

	hooks  []api.Hook
	closed atomic.Int64

	files sync.Map // a *dossier for each task's number, and under 0 for the server's own rows
	busy  atomic.Int64
}

// dossier is what people know of one task. They do one thing at a time about it.
type dossier struct {
	sync.Mutex
	task

	visits int
	closed bool
}

func newPeople(ctx context.Context, s *site) (*people, error) {
	p := &people{site: s}
	p.files.Store(0, &dossier{})
	return p, p.addHooks(ctx)
}

func (p *people) idle() bool { return p.busy.Load() == 0 }

func (p *people) anybody() *api.Client { return p.members[rand.IntN(len(p.members))] }

func (p *people) file(ctx context.Context, t task) error {
	d := &dossier{task: t}
	d.Lock()
	defer d.Unlock()
	p.files.Store(t.number, d)
	if t.hooked {
		return p.deliver(ctx, t)
	}
	mark := newMark()
	filed, err := insist(ctx, p.anybody(), func(ctx context.Context, c *api.Client) (api.Filed, error) {
		return c.File(ctx, api.NewItem{Title: t.title(), Body: mark, Project: t.project})
	})
	if err := p.noteWrite(filed.ID, mark, err); err != nil || !t.nudged {
		return err
	}
	mark = newMark()
	_, err = insist(ctx, p.anybody(), func(ctx context.Context, c *api.Client) (api.Commented, error) {
		return c.Comment(ctx, filed.ID, api.NewComment{Text: mark})
	})
	if err := p.noteWrite(filed.ID, mark, err); err != nil {
		return err
	}
	sleep(ctx, rand.N(2*p.Lease))
	_, err = p.answer(ctx, p.anybody(), filed.ID, api.NewAnswer{})
	return err
}

// attend deals with each row of the inbox until ctx ends.
func (p *people) attend(ctx context.Context) {
	var visits sync.WaitGroup
	defer visits.Wait()
	for sleep(ctx, pollEvery) {
		page, err := insist(ctx, p.anybody(), func(ctx context.Context, c *api.Client) (api.Page, error) {
			return c.List(ctx, api.ListQuery{Lane: api.LaneInbox, Limit: api.MaxPage})
		})
		p.expect(ctx, "list the inbox", err)
		for _, row := range page.Items {
			known, _ := p.files.Load(taskIn(row.Title).number)
			if d := known.(*dossier); d.TryLock() {
				p.busy.Add(1)
				visits.Go(func() {
					defer p.busy.Add(-1)
					defer d.Unlock()
					p.expect(ctx, "deal with "+row.ID, p.visit(ctx, d, row.ID))
				})
			}
		}
	}
}

// expect complains of any refusal but a conflict, which means that the row has moved on.
func (p *people) expect(ctx context.Context, purpose string, err error) {
	if err != nil && ctx.Err() == nil && api.StatusOf(err) != http.StatusConflict {
		p.complain(staysUp, "a person could not %s: %v", purpose, err)
	}
}

func (p *people) visit(ctx context.Context, d *dossier, id string) error {
	if d.number != 0 && d.visits >= maxVisits {
		return nil
	}
	row, err := insist(ctx, p.anybody(), func(ctx context.Context, c *api.Client) (api.Item, error) { return c.Get(ctx, id) })
	if err != nil || row.Lane != api.LaneInbox {
		return err
	}
	switch d.visits++; {
	case d.number == 0 && row.Offer != nil: // such as a breaker's row, whose answer no agent reads
		_, err = insist(ctx, p.members[0], func(ctx context.Context, c *api.Client) (api.Answer, error) {
			return c.Answer(ctx, id, api.NewAnswer{Offer: row.Offer.ID, Option: 1})
		})
	case row.Kind == api.KindQuestion && row.Offer != nil:
		err = p.decide(ctx, d, row.Row)
	case row.Offer != nil: // run a proposal, or try a failed task again
		_, err = p.answer(ctx, p.anybody(), id, api.NewAnswer{Offer: row.Offer.ID, Option: 1})
	case row.Status == api.StatusDone:
		err = p.closeTask(ctx, d, id)
	default: // an undo has stopped it
		_, err = p.answer(ctx, p.anybody(), id, api.NewAnswer{})
	}
	return err
}

// decide answers a question in its task's manner.
func (p *people) decide(ctx context.Context, d *dossier, question api.Row) error {
	choice, person := api.NewAnswer{Offer: question.Offer.ID, Option: 1}, p.anybody()
	if d.manner == racing {
		var picks errgroup.Group
		for i, person := range p.members {
			picks.Go(func() error {
				_, err := p.answer(ctx, person, question.ID, api.NewAnswer{Offer: choice.Offer, Option: 1 + i%2})
				return err
			})
		}
		return picks.Wait()
	}
	if d.manner != picking {
		choice.HoldMS = int(p.Lease / time.Millisecond)
	}
	mark, err := p.answer(ctx, person, question.ID, choice)
	if err != nil || d.manner != undoing {
		return err
	}
	d.manner = picking
	sleep(ctx, rand.N(p.Lease*5/4)) // now and then, too late
	_, err = insist(ctx, person, func(ctx context.Context, c *api.Client) (api.Item, error) { return c.Undo(ctx, question.ID) })
	if err != nil {
		return err
	}
	return p.journal.note(entry{Fact: undone, Item: question.ID, Mark: mark})
}

// answer adds a mark to an answer as its words, and gives that mark.
func (p *people) answer(ctx context.Context, person *api.Client, id string, in api.NewAnswer) (string, error) {
	in.Text = newMark()
	_, err := insist(ctx, person, func(ctx context.Context, c *api.Client) (api.Answer, error) { return c.Answer(ctx, id, in) })
	if err != nil {
		return "", err
	}
	return in.Text, p.journal.note(entry{Fact: acknowledged, Item: id, Mark: in.Text, Offer: in.Offer})
}

func (p *people) closeTask(ctx context.Context, d *dossier, id string) error {
	mark := newMark()
	_, err := insist(ctx, p.anybody(), func(ctx context.Context, c *api.Client) (api.Patched, error) {
		return c.Patch(ctx, id, api.Patch{Note: &mark, Status: new(api.StatusDone)})
	})
	if err == nil && !d.closed {
		d.closed = true
		p.closed.Add(1)
	}
	return p.noteWrite(id, mark, err)
}

// noteWrite records a write unless it has failed.
func (p *people) noteWrite(id, mark string, failure error) error {
	if failure != nil {
		return fmt.Errorf("write %s: %w", mark, failure)
	}
	return p.journal.note(entry{Fact: acknowledged, Item: id, Mark: mark})
}
