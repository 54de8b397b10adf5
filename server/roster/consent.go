package roster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// connectorPrefix keeps the subjects of connectors apart from those of projects, whose slugs have no colon.
const connectorPrefix = "connector:"

// Connector is one that some agent has, and that needs the consent of a worker's owner.
type Connector struct {
	api.Connector
	agents  []string
	consent api.Consent
}

// Subject gives the name under which a consent is stored.
func Subject(c api.Consent) string { return cmp.Or(c.Project, connectorPrefix+c.Connector) }

func consentOf(subject, digest string) api.Consent {
	if name, is := strings.CutPrefix(subject, connectorPrefix); is {
		return api.Consent{Connector: name, Digest: digest}
	}
	return api.Consent{Project: subject, Digest: digest}
}

// Asking lists the connectors that need consent.
func (r Roster) Asking() (connectors []api.Connector) {
	for _, c := range r.Connectors {
		connectors = append(connectors, c.Connector)
	}
	return connectors
}

// Consent gives the digest of the commands to which the worker's owner last agreed on the server, for a project.
func (w Worker) Consent(project string) string {
	for _, consent := range w.Consents {
		if consent.Project == project && consent.Connector == "" {
			return consent.Digest
		}
	}
	return ""
}

// Lacks reports whether a consent is needed, and the worker's owner has given it neither on the server nor on the machine.
func (w Worker) Lacks(c api.Consent) bool {
	return c.Digest != "" && !slices.Contains(w.Consents, c) && !slices.Contains(w.Status.Allowed, c.Digest)
}

// Awaits reports whether the worker would run a project's commands, and its owner has yet to agree to them.
func (w Worker) Awaits(p Project) bool { return w.Status.Lands && w.Lacks(p.Consent()) }

// Consent gives the one that the project's commands need.
func (p Project) Consent() api.Consent { return api.Consent{Project: p.Slug, Digest: p.Digest} }

// unwilling names a consent that a task needs, and that the worker lacks.
func (r Roster) unwilling(w Worker, need Need) *Obstacle {
	if w.Awaits(need.Project) {
		return noConsent(w, need.Project.Consent())
	}
	for _, c := range r.Connectors {
		if need.Runtime != api.RuntimeMerge && slices.Contains(c.agents, need.Agent) && w.Lacks(c.consent) {
			return noConsent(w, c.consent)
		}
	}
	return nil
}

// Matter words what a consent is to.
func Matter(c api.Consent) string {
	if c.Connector != "" {
		return "the connector " + c.Connector
	}
	return "the commands of " + c.Project
}

// ProjectOf gives what a project asks of a worker.
func ProjectOf(p api.Project) Project {
	return Project{Slug: p.Slug, Repo: p.Repo, Runtime: p.Runtime, Labels: p.Labels, Digest: p.Commands().Digest(p.Repo)}
}

// Suits reports whether a worker could ever take a project's tasks, were it willing.
func (w Worker) Suits(p Project) bool {
	o := Need{Project: p}.misfit(w)
	return o == nil || o.stage >= stageWilling
}
