// Package roster knows a workspace's workers and what holds them back, and
// from that alone decides which worker can take which task. Claims, the reasons
// on queued rows and the inbox's notices all ask it, so they always agree.
package roster

import (
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// Roster is a workspace's fleet at one moment. Its parts are shared with other
// readers, and must not be modified.
type Roster struct {
	Now     time.Time // by the database's clock
	Workers []Worker
	Holds   []Hold
	Caps    api.Caps

	Equipped   bool        // some skill, connector or secret is granted
	Connectors []Connector // those of them that need consent

	places map[string]int // of the workers, by id
}

// Worker is a worker as it last called in.
type Worker struct {
	api.Worker
	OnlineUntil time.Time
	Reports     bool // it sends its status, as a plain script does not
}

// Hold keeps work from starting.
type Hold struct {
	Kind    HoldKind
	Subject string
	Since   time.Time
	Until   *time.Time // nil if only a person ends it
	Detail  string
}

// HoldKind says what a Hold's subject and detail are.
type HoldKind string

// The kinds of hold.
const (
	Pause   HoldKind = "pause"   // of a project, or with no subject of everything
	Rest    HoldKind = "rest"    // of a Pair of runtime and account, with the provider's words
	Breaker HoldKind = "breaker" // of a Pair of runtime and worker, with the last failure's cause
	Setup   HoldKind = "setup"   // of a Pair of project and worker, with the failed command's output
	DayCap  HoldKind = "cap"     // of a Measure, with the cap in words
)

// Pair is the subject of a hold on one runtime, or project, of an account or a worker.
func Pair(runtime, id string) string { return runtime + " " + id }

// Worker finds a worker by its id.
func (r Roster) Worker(id string) (Worker, bool) {
	if i, found := r.places[id]; found {
		return r.Workers[i], true
	}
	return Worker{}, false
}

// Online reports whether the worker has called in lately, and has not left.
func (r Roster) Online(w Worker) bool { return w.OnlineUntil.After(r.Now) }

// Hold finds a hold that is in force, or gives nil.
func (r Roster) Hold(kind HoldKind, subject string) *Hold {
	for i, hold := range r.Holds {
		if hold.Kind == kind && hold.Subject == subject && r.inForce(hold) {
			return &r.Holds[i]
		}
	}
	return nil
}

// HoldsOf lists the holds of one kind that are in force.
func (r Roster) HoldsOf(kind HoldKind) []Hold {
	return slices.DeleteFunc(slices.Clone(r.Holds), func(hold Hold) bool { return hold.Kind != kind || !r.inForce(hold) })
}

func (r Roster) inForce(hold Hold) bool { return hold.Until == nil || hold.Until.After(r.Now) }

// NextEnd gives the time until a hold ends by itself, or most if that is sooner.
func (r Roster) NextEnd(most time.Duration) time.Duration {
	for _, hold := range r.Holds {
		if hold.Until != nil && r.inForce(hold) {
			most = min(most, hold.Until.Sub(r.Now))
		}
	}
	return most
}

// Midnight gives the start of the day of UTC that the daily caps count.
func Midnight(now time.Time) time.Time { return now.UTC().Truncate(24 * time.Hour) }

// Tripped lists the runtimes whose breakers are open on a worker.
func (r Roster) Tripped(w Worker) (runtimes []string) {
	for _, hold := range r.HoldsOf(Breaker) {
		if runtime, id, _ := strings.Cut(hold.Subject, " "); id == w.ID {
			runtimes = append(runtimes, runtime)
		}
	}
	return runtimes
}

// orphanAfter leaves time for the status that names a hold's account to be stored.
const orphanAfter = time.Minute

// Orphans lists the holds on workers that are gone, and on accounts that no worker has.
func (r Roster) Orphans() []Hold {
	known := map[string]bool{}
	for _, w := range r.Workers {
		known[w.ID] = true
		for _, account := range w.Status.Accounts {
			known[account.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Holds), func(hold Hold) bool {
		_, id, paired := strings.Cut(hold.Subject, " ")
		return !paired || known[id] || r.Now.Sub(hold.Since) < orphanAfter
	})
}
