package roster

import (
	"slices"

	"github.com/intray/intray/server/api"
)

// Consent gives the digest of the commands to which the worker's owner last agreed on the server, for a project.
func (w Worker) Consent(project string) string {
	for _, consent := range w.Consents {
		if consent.Project == project {
			return consent.Digest
		}
	}
	return ""
}

// Awaits reports whether the worker would run a project's commands, and its owner has yet to agree to them.
func (w Worker) Awaits(p Project) bool {
	return w.Status.Lands && p.Digest != "" && w.Consent(p.Slug) != p.Digest && !slices.Contains(w.Status.Allowed, p.Digest)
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
