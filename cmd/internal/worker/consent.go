package worker

import (
	"cmp"
	"errors"
	"slices"

	"github.com/intray/intray/server/api"
)

var errNoConsent = errors.New("the worker's owner hasn't agreed to the project's commands")

// consents reports whether the owner has agreed to a project's commands: here, or
// on the server, to the given digest.
func (c Config) consents(project *api.Project, digest string) bool {
	return project == nil || c.allows(project.Commands()) || digest == project.Commands().Digest(project.Repo)
}

func (c Config) allows(commands api.Commands) bool {
	return !slices.ContainsFunc([]string{commands.Setup, commands.Check, commands.Preview}, func(command string) bool {
		return command != "" && !slices.Contains(c.AllowCommands, command)
	})
}

func (w *worker) allowedDigests() (digests []string) {
	for _, repo := range w.reach.repos() {
		if digest := repo.Digest(repo.Repo); digest != "" && w.allows(repo.Commands) {
			digests = append(digests, digest)
		}
	}
	for _, connector := range *cmp.Or(w.connectors.Load(), new([]api.Connector)) {
		if w.allowsConnector(connector) {
			digests = append(digests, connector.Consent().Digest)
		}
	}
	return digests
}

// unagreed names a connector of the kit, which may be nil, that lacks the owner's consent.
func (c Config) unagreed(kit *api.Kit) (name string, found bool) {
	for _, connector := range cmp.Or(kit, &api.Kit{}).Connectors {
		if digest := connector.Consent().Digest; digest != "" && !c.allowsConnector(connector) && !slices.Contains(kit.Consents, digest) {
			return connector.Name, true
		}
	}
	return "", false
}

// allowsConnector goes by the variables too, since they can make a program run anything.
func (c Config) allowsConnector(connector api.Connector) bool {
	if len(connector.Command) == 0 {
		return slices.Contains(c.AllowCommands, connector.URL)
	}
	return slices.Contains(c.AllowCommands, connector.String())
}
