package item

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

const (
	summaryLength = 112 // characters
	maxPrefix     = 200 // bytes
)

var (
	// A plain command is words alone: nothing that a shell would expand, chain or redirect.
	plainCommand = regexp.MustCompile(`^[\w./-]+( [\w@%+=:,./-]+)*$`)
	subcommand   = regexp.MustCompile(`^[\w./-]+ (run |exec )?[a-z][a-z0-9:-]*( |$)`)
)

// Prefix gives what a standing permission for a command would cover: the program
// and its subcommand, or all of a command that has none. It is empty unless the command is plain.
func Prefix(p api.Permission) string {
	if !p.Command || !plainCommand.MatchString(p.Action) {
		return ""
	}
	prefix := cmp.Or(strings.TrimSpace(subcommand.FindString(p.Action)), p.Action)
	if len(prefix) > maxPrefix {
		return ""
	}
	return prefix
}

// Covers reports whether a standing permission allows an action.
func Covers(prefix string, p api.Permission) bool {
	return p.Command && plainCommand.MatchString(p.Action) && strings.HasPrefix(p.Action+" ", prefix+" ")
}

// visible spells out the characters that could hide or reorder part of an action.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if !prose.Unseen(r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, `\u{%x}`, r)
		}
	}
	return shown.String()
}
