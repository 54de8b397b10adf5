package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/fleet"
	"github.com/intray/intray/server/roster"
)

// Workers is the page of a workspace's workers, pauses and caps.
type Workers struct {
	Frame
	Who   auth.Principal
	List  api.Workers
	Fleet api.Fleet
}

// ordered puts the workers that are online first.
func (p Workers) ordered() []api.Worker {
	only := func(online bool) []api.Worker {
		return slices.DeleteFunc(slices.Clone(p.List.Workers), func(w api.Worker) bool { return w.Online != online })
	}
	return append(only(true), only(false)...)
}

func (p Workers) controls(w api.Worker) bool { return fleet.MayControl(p.Who, w) == nil }

func (p Workers) modeURL(w api.Worker, mode api.WorkerMode) string {
	return p.url("/workers/" + w.ID + "/" + string(mode))
}

func (p Workers) unpaused() []api.Project {
	return slices.DeleteFunc(p.activeProjects(), func(project api.Project) bool { return slices.Contains(p.Fleet.PausedProjects, project.Slug) })
}

// proposal is something that runs on a worker only with its owner's consent.
type proposal struct {
	api.Consent
	name  string
	texts []string
}

// proposals lists the projects' commands and the connectors that a worker would run.
func (p Workers) proposals(w api.Worker) (all []proposal) {
	for _, project := range p.activeProjects() {
		if needs := roster.ProjectOf(project); w.Status.Lands && needs.Digest != "" && (roster.Worker{Worker: w}).Suits(needs) {
			all = append(all, proposal{needs.Consent(), project.Slug, []string{project.Setup, project.Check, project.Preview}})
		}
	}
	for _, c := range p.List.Connectors {
		all = append(all, proposal{c.Consent(), "The connector " + c.Name, []string{c.String(), "Tools: " + strings.Join(c.Tools, " ")}})
	}
	return all
}

// consentTo words whether a worker has a consent, and gives the button that changes that, if one can.
func (p Workers) consentTo(w api.Worker, to api.Consent) (state, action, label string) {
	setTo := func(digest string) string {
		return p.url("/consents/"+w.ID, "project", to.Project, "connector", to.Connector, "digest", digest)
	}
	switch {
	case roster.Worker{Worker: w}.Lacks(to):
		return "Not allowed", setTo(to.Digest), "Allow"
	case slices.Contains(w.Consents, to):
		return "Allowed", setTo(""), "Revoke"
	}
	return "Allowed on the machine", "", ""
}

// state says in a few words what a worker is doing.
func (p Workers) state(w api.Worker) string {
	var words []string
	switch {
	case !w.Online && p.age(w.SeenAt) == "now":
		words = append(words, "Offline")
	case !w.Online:
		words = append(words, "Offline for "+p.age(w.SeenAt))
	case w.Status.Slots > 0:
		words = append(words, fmt.Sprintf("Online · %d of %d slots in use", w.Running, w.Status.Slots))
	default:
		words = append(words, fmt.Sprintf("Online · %d running", w.Running))
	}
	switch {
	case w.Mode == api.WorkerDraining && w.Running == 0:
		words = append(words, "drained")
	case w.Mode != api.WorkerActive:
		words = append(words, string(w.Mode))
	}
	return strings.Join(words, " · ")
}

func workerMark(w api.Worker) string {
	switch {
	case !w.Online:
		return ""
	case w.Status.Trouble != "" || w.Tripped != nil:
		return "failed"
	case w.Running > 0:
		return "runs"
	}
	return "ready"
}

// facts lists whose a worker is, where it runs and its version.
func (p Workers) facts(w api.Worker) string {
	facts := []string{"A teammate's", w.Status.Host}
	if w.Shared {
		facts[0] = "Shared"
	} else if w.Owner == p.PersonID {
		facts[0] = "Yours"
	}
	if w.Status.Version != "" {
		facts = append(facts, "Intray "+w.Status.Version)
	}
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

func workerRuntimes(w api.Worker) string {
	if len(w.Runtimes) == 0 {
		return "None"
	}
	names := make([]string, len(w.Runtimes))
	for i, name := range w.Runtimes {
		names[i] = roster.RuntimeName(name)
		for _, runtime := range w.Status.Runtimes {
			if runtime.Name == name && runtime.Version != "" {
				names[i] += " " + runtime.Version
			}
		}
	}
	return strings.Join(names, ", ")
}

// capField is one of the caps on a task or a day.
type capField struct {
	name, label string
	value       float64
}

func capFields(caps api.Amounts) []capField {
	return []capField{
		{"minutes", "Minutes", caps.Minutes},
		{"sessions", "Sessions", float64(caps.Sessions)},
		{"tokens", "Million tokens", float64(caps.Tokens) / 1e6},
		{"cost", "US dollars", caps.Cost},
	}
}

func (c capField) text() string {
	if c.value == 0 {
		return ""
	}
	return strconv.FormatFloat(c.value, 'f', -1, 64)
}
