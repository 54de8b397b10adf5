package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/queue"
	"github.com/intray/intray/server/roster"
)

// stuckAfter is how long a cause may keep tasks waiting before it gets an inbox row.
const stuckAfter = 10 * time.Minute

// notice is an inbox row that stands for as long as its cause does. Names go in
// its title and workers' words in a code block, where both stay text.
type notice struct {
	api.NewItem
	patience time.Duration // how long the cause must last first
	hold     *roster.Hold  // what an answer lifts
}

// notices holds notices by their rows' keys.
type notices map[string]notice

// noticesOf lists all that is wrong with a workspace's fleet.
func noticesOf(q queue.Queue) notices {
	all, fleet := notices{}, q.Fleet
	for _, line := range q.Lines {
		if o := fleet.Obstacle(line.Need); o != nil && !o.Told {
			all.tell(o.Person, o.Cause, "Tasks have been waiting for ten minutes. "+o.Remedy+quote(o.Detail), stuckAfter, o.Cause)
		}
	}
	if hold := fleet.Capped(); hold.Kind != "" {
		all.ask(hold, "", "Today's cap of "+hold.Detail+" is reached.",
			"Tasks wait until midnight UTC, and their work is kept. An answer allows as much again today.", "Go on today", "Wait until tomorrow")
	}
	for _, w := range fleet.Workers {
		for _, runtime := range fleet.Tripped(w) {
			hold := *fleet.Hold(roster.Breaker, roster.Pair(runtime, w.ID))
			all.ask(hold, w.Owner, roster.RuntimeName(runtime)+" keeps failing at start-up on "+w.Name+".",
				"Its tasks wait, or go to other workers. Run `intray doctor` there, then try again."+quote(hold.Detail), "Try again", "Leave it off")
		}
		for _, account := range w.Status.Accounts {
			all.account(fleet, w, account)
		}
	}
	return all
}

func (all notices) account(fleet roster.Roster, w roster.Worker, account api.ModelLogin) {
	name := roster.RuntimeName(account.Runtime)
	if account.Email != "" {
		name += " (" + account.Email + ")"
	}
	pair := roster.Pair(account.Runtime, account.ID)
	if account.SignedOut {
		body := "Sign in again on that machine, and its tasks carry on." + quote(cmp.Or(account.Remedy, "intray doctor")) + quote(account.Message)
		all.tell(w.Owner, name+" is signed out on "+w.Name+".", body, 0, "signed out "+pair)
	}
	if hold := fleet.Hold(roster.Rest, pair); hold != nil {
		all.ask(*hold, w.Owner, name+" is at its usage limit until "+roster.Clock(*hold.Until, time.Time{})+".",
			"Its tasks go to other accounts, or carry on by themselves after that."+quote(hold.Detail), "I raised the limit: try it now", "Let it rest")
	}
}

// tell adds a notice that needs no answer.
func (all notices) tell(owner, title, body string, patience time.Duration, cause string) {
	all.add(cause+" "+owner, notice{NewItem: api.NewItem{Kind: api.KindDigest, Owner: owner, Title: title, Body: body}, patience: patience})
}

// ask adds the notice of a hold, which any answer but the option to wait will lift.
func (all notices) ask(hold roster.Hold, owner, title, body, goOn, wait string) {
	options := []api.Option{{Text: goOn}, {Text: wait}}
	all.add(fmt.Sprint(hold.Kind, hold.Subject, hold.Since.UnixMicro()),
		notice{NewItem: api.NewItem{Kind: api.KindQuestion, Owner: owner, Title: title, Body: body, Options: options}, hold: &hold})
}

// add keeps the first notice of each cause.
func (all notices) add(cause string, n notice) {
	n.Key = fmt.Sprintf("fleet:%.12x", sha256.Sum256([]byte(cause)))
	n.Title = fmt.Sprintf("%.*s", api.MaxTitle, strings.TrimSuffix(n.Title, "."))
	if _, told := all[n.Key]; !told {
		all[n.Key] = n
	}
}

// quote sets one line of a process's words as a code block.
func quote(words string) string {
	if words == "" {
		return ""
	}
	return "\n\n    " + words
}
