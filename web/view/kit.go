package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/kit/folder"
)

// Unnamed stands in a path for a skill, connector or secret that is being added. It can name none.
const Unnamed = "_new"

const maxSkillText = 256 << 10 // bytes of a file that a page shows

// Kit is what the pages of skills, connectors and secrets share.
type Kit struct {
	Frame
	Kind       api.KitKind
	AgentNames []string
}

func (k Kit) path() string { return "/" + k.Kind.Plural() }

func (k Kit) address(name string, query ...string) string {
	return k.url(k.path()+"/"+cmp.Or(name, Unnamed), query...)
}

func connectorsNaming(secret string, connectors []api.GrantedConnector) (names []string) {
	for _, c := range connectors {
		if slices.Contains(c.Secrets(), secret) {
			names = append(names, c.Name)
		}
	}
	return names
}

func pairLines(pairs map[string]string, separator string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		lines = append(lines, name+separator+pairs[name])
	}
	return strings.Join(lines, "\n")
}

func skillText(file api.SkillFile) (string, bool) {
	text, isText := folder.Text(file.Content)
	if !isText {
		return "", false
	}
	return api.Clip(text, maxSkillText), true
}
