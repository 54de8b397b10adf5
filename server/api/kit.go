package api

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// Kit is what one session is given beyond its brief.
type Kit struct {
	Skills     []SkillRef        `json:"skills,omitempty"`
	Connectors []Connector       `json:"connectors,omitempty"`
	Secrets    map[string]string `json:"secrets,omitempty" doc:"Values by name, for the agent's environment."`

	ConnectorSecrets map[string]string `json:"connector_secrets,omitempty" doc:"The values that the connectors name, which are for them alone."`
	Consents         []string          `json:"consents,omitempty" doc:"The digests of the connectors to which the worker's owner has agreed on the server."`
}

// Resolve gives a connector with the secrets' values in place of their names.
func (k *Kit) Resolve(c Connector) Connector {
	c.Headers, c.Env = maps.Clone(c.Headers), maps.Clone(c.Env)
	for _, values := range []map[string]string{c.Headers, c.Env} {
		for key, value := range values {
			values[key] = reference.ReplaceAllStringFunc(value, func(ref string) string { return k.ConnectorSecrets[referredTo(ref)] })
		}
	}
	return c
}

// Mask gives the mask of all the kit's secrets. The kit may be nil.
func (k *Kit) Mask() *Mask {
	if k == nil {
		return nil
	}
	return NewMask(maps.All(k.Secrets), maps.All(k.ConnectorSecrets))
}

// KitKind is a kind of thing that can be granted.
type KitKind string

// The kinds.
const (
	KitSkill     KitKind = "skill"
	KitConnector KitKind = "connector"
	KitSecret    KitKind = "secret"
)

// KitKinds lists the kinds.
func KitKinds() []KitKind { return []KitKind{KitSkill, KitConnector, KitSecret} }

// Plural names the kind's part of the API, and its page.
func (k KitKind) Plural() string { return string(k) + "s" }

// Grants says whose sessions get a skill, a connector or a secret. In a
// request, a list that is left out or null stays as it is.
type Grants struct {
	Agents   []string `json:"agents" required:"false" maxItems:"500" doc:"Named agents."`
	Projects []string `json:"projects,omitzero" maxItems:"1000" doc:"Only for a secret."`
}

// Grantees words who gets something, with any connectors that name it.
func (g Grants) Grantees(connectors ...string) string {
	names := slices.Clone(g.Agents)
	for _, project := range g.Projects {
		names = append(names, "the project "+project)
	}
	for _, connector := range connectors {
		names = append(names, "the connector "+connector)
	}
	return cmp.Or(strings.Join(names, ", "), "nobody")
}

// Granted is what skills, connectors and secrets have in common.
type Granted struct {
	Grants
	ChangedAt time.Time `json:"changed_at,omitzero"`
}
