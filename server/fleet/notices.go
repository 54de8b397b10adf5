package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
)

// stuckAfter is how long a cause may keep tasks waiting before it gets an inbox row.
const stuckAfter = 10 * time.Minute

// notice is an inbox row that stands for as long as its cause does. Names go in
// its title and workers' words in a code block, where both stay text.
type notice struct {
	api.NewItem
	patience time.Duration // how long the cause must last first

	// Of a question.
	guard item.Guard
	agree change // what a pick of the first option does
}

type change = func(context.Context, *ledger.Batch) error

// notices holds notices by their rows' keys.
type notices map[string]notice

// noticesOf lists all that is wrong with a workspace's fleet, given what is waiting for a worker.
func noticesOf(fleet roster.Roster, waiting []roster.Need, projects []api.Project) notices {
	all := notices{}
	for _, need := range waiting {
		if o := fleet.Obstacle(need); o != nil && !o.Told {
			all.tell(o.Person, o.Cause, "Tasks have been waiting for ten minutes. "+o.Remedy+quote(o.Detail), stuckAfter, o.Cause)
		}
	}
	if hold := fleet.Capped(); hold.Kind != "" {
		all.ask(hold, "", "Today's cap of "+hold.Detail+" is reached.",
			"Tasks wait until midnight UTC, and their work is kept. An admin can allow as much again today.", "Go on today", "Wait until tomorrow")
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
		for _, connector := range fleet.Connectors {
			all.connector(w, connector.Connector)
		}
		for _, home := range projects {
			all.commands(w, home)
			if hold := fleet.Hold(roster.Setup, roster.Pair(home.Slug, w.ID)); hold != nil {
				all.ask(*hold, w.Owner, "The set-up of "+home.Slug+" failed on "+w.Name+".",
					"Its tasks wait, or go to other workers. Mend the command or the machine, then try again.\n\n"+prose.Fence(hold.Detail), "Try again", "Try again within the hour")
			}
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

// ask adds the notice of a hold, which an admin or the owner can lift.
func (all notices) ask(hold roster.Hold, owner, title, body, goOn, wait string) {
	all.add(fmt.Sprint(hold.Kind, hold.Subject, hold.Since.UnixMicro()), notice{
		NewItem: question(owner, title, body, goOn, wait),
		guard:   item.Guard{Topic: string(hold.Kind), Person: owner, Admins: true}, agree: lift(hold),
	})
}

func question(owner, title, body, agree, refuse string) api.NewItem {
	return api.NewItem{Kind: api.KindQuestion, Owner: owner, Title: title, Body: body, Options: []api.Option{{Text: agree}, {Text: refuse}}}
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
