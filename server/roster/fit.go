package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// FollowUpWait is how long a task waits for the worker that holds its conversation.
const FollowUpWait = 10 * time.Minute

// Need is what a queued task asks of a worker.
type Need struct {
	Project    Project
	Host       string // whose unshared workers may run it
	Runtime    string
	Labels     []string
	LastWorker string
	Agent      string
}

// Project is what a task's project adds to its need.
type Project struct {
	Slug, Repo, Runtime string
	Labels              []string
	Digest              string // of its commands
}

// NeedOf gives what a task asks of a worker. The project is its own, or zero.
func NeedOf(task *item.Item, home api.Project) Need {
	return Need{Project: ProjectOf(home), Host: task.Host(), Runtime: task.Needs(), Labels: task.Labels, LastWorker: task.Worker, Agent: task.Agent}
}

// Fit gives the runtime with which a worker would run a task, or why it can't.
// It does not ask whether the worker is online or has a free slot.
func (r Roster) Fit(w Worker, need Need) (string, *Obstacle) {
	if o := r.held(need.Project.Slug); o != nil {
		return "", o
	}
	if !w.Shared && w.Owner != need.Host {
		return "", notAllowed(need.Host)
	}
	runtimes := need.runtimes(w)
	if runtimes == nil {
		return "", noRuntime(need.runtime())
	}
	if o := need.misfit(w); o != nil {
		return "", o
	}
	if o := r.unwilling(w, need); o != nil {
		return "", o
	}
	if need.Runtime != api.RuntimeMerge && r.Hold(Setup, Pair(need.Project.Slug, w.ID)) != nil {
		return "", notSetUp(w, need.Project.Slug)
	}
	var nearest *Obstacle
	for _, runtime := range runtimes {
		o := r.accounts(w, runtime, need.Project.Slug)
		if r.Hold(Breaker, Pair(runtime, w.ID)) != nil {
			o = tripped(w, runtime)
		}
		if o == nil {
			return runtime, nil
		}
		nearest = nearer(nearest, o)
	}
	return "", nearest
}

// Obstacle says why no worker can take a task, by the one that comes nearest. It is nil if one can.
func (r Roster) Obstacle(need Need) *Obstacle {
	_, o := r.Choose(need)
	return o
}

// Choose gives an online worker that fits, by choice the task's last, or else the Obstacle.
func (r Roster) Choose(need Need) (chosen Worker, _ *Obstacle) {
	nearest := cmp.Or(r.held(need.Project.Slug), offline())
	for _, w := range r.Workers {
		if !r.Online(w) {
			continue
		}
		if _, o := r.Fit(w, need); o != nil {
			nearest = nearer(nearest, o)
		} else if chosen.ID == "" || w.ID == need.LastWorker {
			chosen = w
		}
	}
	if chosen.ID != "" {
		return chosen, nil
	}
	return chosen, nearest
}

// Holder gives the worker that holds a task's conversation, if it is worth waiting for.
func (r Roster) Holder(need Need) (Worker, bool) {
	w, found := r.Worker(need.LastWorker)
	if !found || !r.Online(w) {
		return w, false
	}
	runtime, o := r.Fit(w, need)
	return w, o == nil && slices.ContainsFunc(w.Status.Runtimes, func(has api.Runtime) bool { return has.Name == runtime && has.Resume })
}

// Release says why a worker must give back its session in a project, if it must.
func (r Roster) Release(workerID, project string) string {
	if w, _ := r.Worker(workerID); w.Mode == api.WorkerPaused {
		return withdrawn(w).Cause
	}
	if o := r.paused(project); o != nil {
		return o.Cause
	}
	if hold := r.Capped(); hold.Kind != "" && Measure(hold.Subject) != Sessions {
		return dayCapped(hold).Cause
	}
	return ""
}

// held is what keeps a project's tasks from every worker.
func (r Roster) held(project string) *Obstacle {
	if o := r.paused(project); o != nil {
		return o
	}
	if hold := r.Capped(); hold.Kind != "" {
		return dayCapped(hold)
	}
	return nil
}

func (r Roster) paused(project string) *Obstacle {
	if hold := cmp.Or(r.Hold(Pause, ""), r.Hold(Pause, project)); hold != nil {
		return paused(hold.Subject)
	}
	return nil
}

func (n Need) runtime() string {
	if n.Runtime == api.RuntimeAuto {
		return cmp.Or(n.Project.Runtime, n.Runtime)
	}
	return n.Runtime
}

// runtimes lists those of a worker's runtimes that would do, in order of choice.
func (n Need) runtimes(w Worker) (usable []string) {
	wanted := []string{n.runtime()}
	if wanted[0] == api.RuntimeMerge && w.Status.Lands {
		return wanted
	}
	if wanted[0] == api.RuntimeAuto {
		wanted = append(api.AgentRuntimes(), api.RuntimeAuto)
	}
	for _, runtime := range wanted {
		// An ACP agent has no sandbox, so a task never falls to it from one that has.
		if slices.Contains(w.Runtimes, runtime) && (runtime != api.RuntimeACP || usable == nil) {
			usable = append(usable, runtime)
		}
	}
	return usable
}

// misfit is what rules a worker out, whichever runtime it would use.
func (n Need) misfit(w Worker) *Obstacle {
	labels := slices.Concat(n.Labels, n.Project.Labels)
	if slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(w.Status.Labels, label) }) {
		return noLabels(labels)
	}
	for _, entry := range w.Status.Unreachable {
		if entry.Project == n.Project.Slug && (entry.Repo == "" || entry.Repo == n.Project.Repo) {
			return unreachable(entry)
		}
	}
	switch {
	case w.Mode == api.WorkerPaused, w.Mode == api.WorkerDraining:
		return withdrawn(w)
	case w.Status.Trouble != "":
		return troubled(w)
	}
	return nil
}
