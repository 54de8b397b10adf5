package roster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// maxWords bounds, in bytes, what is kept of a worker's or a provider's own words.
const maxWords = 500

// Obstacle is why a task can't start. Tasks with the same Cause share one inbox row.
type Obstacle struct {
	Cause  string // a sentence of plain text
	Remedy string // our own words, with no name in them
	Detail string // a worker's words
	Person string // who alone can mend it, if anybody
	Told   bool   // it has an inbox row already, whether or not a task is waiting

	stage stage
	until time.Time
}

// stage is how far a worker gets towards taking a task.
type stage int

const (
	stageOnline stage = iota
	stageAllowed
	stageRuntime
	stageLabels
	stageReach
	stageWilling
	stageConsent
	stageAccount
	stageSignedIn
	stageQuota
	stageRested
)

// Reason words the obstacle for a queued row.
func (o *Obstacle) Reason() string {
	return strings.TrimSpace(o.Cause + " " + cmp.Or(o.Detail, o.Remedy))
}

// nearer gives the obstacle that stands nearer to the task's start.
func nearer(a, b *Obstacle) *Obstacle {
	if a == nil || b.stage > a.stage || b.stage == a.stage && b.until.Before(a.until) {
		return b
	}
	return a
}

func offline() *Obstacle {
	return &Obstacle{stage: stageOnline, Cause: "No worker is online.", Remedy: "Start one with intray worker."}
}

func notAllowed(sponsor string) *Obstacle {
	if sponsor == "" {
		return &Obstacle{stage: stageAllowed, Cause: "No shared worker is online.", Remedy: "Start one, or have each task's sponsor start it."}
	}
	return &Obstacle{stage: stageAllowed, Cause: "No worker that is shared, or is its sponsor's, is online.", Remedy: "Start one.", Person: sponsor}
}

func noRuntime(runtime string) *Obstacle {
	if runtime == api.RuntimeMerge {
		return &Obstacle{stage: stageRuntime, Cause: "No worker that does merges, pull requests and previews is online.", Remedy: "Start one with intray worker."}
	}
	if runtime == api.RuntimeAuto {
		runtime = api.RuntimeClaude
	}
	if name := RuntimeName(runtime); name != runtime {
		return &Obstacle{stage: stageRuntime, Cause: "No worker has " + name + ".", Remedy: "Install it on one."}
	}
	return &Obstacle{stage: stageRuntime, Cause: "No worker has the runtime " + runtime + ".", Remedy: "Add it to one."}
}

func noLabels(labels []string) *Obstacle {
	slices.Sort(labels)
	return &Obstacle{stage: stageLabels, Cause: "No worker that could run it is labelled " + strings.Join(slices.Compact(labels), " and ") + ".", Remedy: "Start one that is, or change the labels."}
}

func unreachable(entry api.Unreachable) *Obstacle {
	return &Obstacle{stage: stageReach, Cause: "No worker can reach the repository of " + entry.Project + ".", Remedy: "Run intray doctor on one.", Detail: entry.Cause}
}

func withdrawn(w Worker) *Obstacle {
	return &Obstacle{stage: stageWilling, Cause: "The worker " + w.Name + " is " + string(w.Mode) + ".", Remedy: "Resume it on the Workers page.", Person: w.Owner}
}

func troubled(w Worker) *Obstacle {
	return &Obstacle{stage: stageWilling, Cause: "The worker " + w.Name + " takes no work.", Remedy: "Run intray doctor on it.", Detail: w.Status.Trouble, Person: w.Owner}
}

func noConsent(w Worker, to api.Consent) *Obstacle {
	return &Obstacle{
		stage: stageConsent, Cause: "The owner of " + w.Name + " has not allowed " + Matter(to) + ".",
		Remedy: "They can in their inbox, or on the Workers page.", Told: true,
	}
}

func notSetUp(w Worker, project string) *Obstacle {
	return &Obstacle{stage: stageConsent, Cause: "The set-up of " + project + " failed on " + w.Name + ".", Told: true}
}

func tripped(w Worker, runtime string) *Obstacle {
	return &Obstacle{stage: stageSignedIn, Cause: RuntimeName(runtime) + " keeps failing at start-up on " + w.Name + ".", Told: true}
}

func noAccount(runtime, project string) *Obstacle {
	return &Obstacle{
		stage: stageAccount, Cause: "No " + RuntimeName(runtime) + " account may be used for " + cmp.Or(project, "tasks without a project") + ".",
		Remedy: "Allow one in its worker's settings.",
	}
}

func signedOut(runtime string) *Obstacle {
	return &Obstacle{stage: stageSignedIn, Cause: RuntimeName(runtime) + " is signed out.", Remedy: "Sign in again on the worker's machine.", Told: true}
}

func reserved(runtime string) *Obstacle {
	return &Obstacle{stage: stageQuota, Cause: "What is left of the " + RuntimeName(runtime) + " quota is kept in reserve.", Remedy: "Wait for its reset, or lower the reserve."}
}

func resting(runtime string, until, now time.Time) *Obstacle {
	return &Obstacle{stage: stageRested, until: until, Cause: RuntimeName(runtime) + " is at its usage limit until " + Clock(until, now) + ".", Told: true}
}

func paused(project string) *Obstacle {
	if project == "" {
		return &Obstacle{Cause: "All work is paused.", Remedy: "An admin can resume it on the Workers page."}
	}
	return &Obstacle{Cause: "The project " + project + " is paused.", Remedy: "An admin can resume it on the Workers page."}
}

func dayCapped(hold Hold) *Obstacle {
	return &Obstacle{Cause: "Today's cap of " + hold.Detail + " is reached.", Told: true}
}

// RuntimeName gives a runtime's name as people know it.
func RuntimeName(runtime string) string {
	switch runtime {
	case api.RuntimeClaude:
		return "Claude Code"
	case api.RuntimeCodex:
		return "Codex"
	}
	return runtime
}

// Clock words a time to come, with its date unless that is today's.
func Clock(at, now time.Time) string {
	if Midnight(at).Equal(Midnight(now)) {
		return at.UTC().Format("15:04 UTC")
	}
	return at.UTC().Format("2 Jan, 15:04 UTC")
}

// Words makes one bounded line of text that came from a process.
func Words(text string) string {
	return api.OneLine(api.Clip(text, maxWords))
}
