package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// pollPause paces the commands that follow what the stream doesn't carry: a log, and what an agent is doing.
const pollPause = 300 * time.Millisecond

type waitFlags struct {
	Timeout    time.Duration `help:"Stop waiting after this long, such as 10m. The task carries on." placeholder:"TIME"`
	Unattended bool          `help:"Exit with 3 as soon as the task needs a person."`
}

// await prints a task's result once it has one. The JSON is the task as last seen, however the wait ends.
func (f waitFlags) await(ctx context.Context, client *api.Client, id string, out Output) error {
	w := waiter{waitFlags: f, client: client, id: id, status: statusLine{began: time.Now()}}
	limited := ctx
	if f.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, f.Timeout)
		defer cancel()
	}
	err := poll(limited, w.look, func(err error) { w.status.set("Waiting for the server: " + err.Error()) })
	w.status.clear()
	switch carriesOn := fmt.Sprintf("The task carries on: intray wait %s, or intray stop %[1]s", id); {
	case err == nil:
		if w.task.Offer != nil {
			defer remark("It offers a next step: intray show %s", id)
		}
		return out.print(w.task, func(to io.Writer) { writeText(to, w.task.Result) })
	case ctx.Err() != nil:
		err = exit(ExitInterrupted, "interrupted. %s", carriesOn)
	case limited.Err() != nil:
		err = exit(ExitTimeout, "no result after %s (%s). %s", f.Timeout, cmp.Or(w.status.text, "no reply"), carriesOn)
	}
	if w.task.ID == "" {
		return err
	}
	return errors.Join(err, out.quiet(w.task, nil))
}

// poll calls look until that is over, or is refused. It goes on through an outage, which it tells of.
func poll(ctx context.Context, look func(context.Context) (over bool, err error), outage func(error)) error {
	for {
		over, err := look(ctx)
		if _, cantPrint := errors.AsType[*os.PathError](err); over || cantPrint || api.Final(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			outage(err)
		}
		if err := sleep(ctx, pollPause); err != nil {
			return err
		}
	}
}

type waiter struct {
	waitFlags
	client *api.Client
	id     string
	task   api.Item
	told   []string // what needed a person at the last look
	status statusLine
}

func (w *waiter) look(ctx context.Context) (over bool, err error) {
	task, err := w.client.Get(ctx, w.id)
	if err != nil {
		return false, err
	}
	w.task = task
	w.status.set(w.id + " " + cmp.Or(task.Doing, task.Reason, string(task.Session), "waiting"))
	atRest := task.Lane == api.LaneInbox || task.Lane == api.LaneDone
	switch {
	case task.Kind != api.KindTask:
		return true, fmt.Errorf("%s is a %s: only a task or a workflow's run has a result to wait for", w.id, task.Kind)
	case atRest && task.Failed:
		return true, fmt.Errorf("%s failed: %s", w.id, task.Result)
	case atRest && task.Status == api.StatusDone:
		return w.ending(ctx)
	case atRest && task.Status == api.StatusOpen && task.Offer == nil:
		return true, fmt.Errorf("%s has stopped without finishing: see intray show %[1]s", w.id)
	}
	return w.tell(ctx)
}

// ending tells a task that was finished from one that a person closed first, by who last set its status.
func (w *waiter) ending(ctx context.Context) (over bool, err error) {
	page, err := w.client.Events(ctx, w.id, api.EventQuery{Newest: true})
	for _, event := range page.Events {
		if event.Change.Status == nil || event.Seq > w.task.Seq {
			continue
		}
		if event.Actor.Kind == api.ActorPerson && w.task.Merged == "" && (event.Type == api.EventClosed || w.task.Steps == nil) {
			return true, fmt.Errorf("%s closed %s before it was finished", event.Actor.Name, w.id)
		}
		break
	}
	return err == nil, err
}

// tell prints each row that holds the task up for a person, once.
func (w *waiter) tell(ctx context.Context) (over bool, err error) {
	rows, asks := []api.Row{w.task.Row}, w.task.Asks
	if w.task.Steps != nil {
		if rows, err = w.client.Steps(ctx, w.id); err != nil {
			return false, err
		}
		for _, step := range rows {
			if step.Failed {
				return true, fmt.Errorf("the step %s failed: see intray show %s", step.Step.Name, step.ID)
			}
			asks = append(asks, step.Asks...)
		}
	}
	for _, id := range asks {
		ask, err := w.client.Get(ctx, id)
		if err != nil {
			return false, err
		}
		rows = append(rows, ask.Row)
	}
	var needed []string
	for _, row := range rows {
		if row.Lane != api.LaneInbox {
			continue
		}
		key := fmt.Sprint(row.ID, row.Offer)
		if needed = append(needed, key); !slices.Contains(w.told, key) {
			w.status.clear()
			_ = show(os.Stderr, func(to io.Writer) { // the wait can do without
				writeRow(to, row)
				fmt.Fprintf(to, "Answer on the page, or with: intray answer %s\n", row.ID)
			})
		}
	}
	if w.told = needed; needed != nil && w.Unattended {
		return true, exit(ExitNeedsPerson, "the task needs a person. After the answer: intray wait %s", w.id)
	}
	return false, nil
}
