package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/intray/intray/server/api"
)

// section is an Options heading and its numbered list.
type section struct {
	start, end int
	options    []api.Option
	saysMore   bool // it holds something that the options leave out
}

// findSection gives the last section in text, or the zero value.
func findSection(text string) section {
	start := lastHeading(text)
	if start < 0 {
		return section{}
	}
	source := Affordable(text[start:], parseBudget)
	doc := parse(source)
	if doc.root.ChildCount() < 2 {
		return section{}
	}
	list, ok := doc.root.FirstChild().NextSibling().(*ast.List)
	if !ok || !list.IsOrdered() {
		return section{}
	}
	found := section{start: start, end: start + len(source)}
	if next := list.NextSibling(); next != nil && next.Pos() > 0 {
		found.end = start + strings.LastIndexByte(source[:next.Pos()], '\n') + 1
	} else {
		found.saysMore = next != nil || found.end < len(text)
	}
	for entry := list.FirstChild(); entry != nil; entry = entry.NextSibling() {
		found.add(doc, entry)
	}
	return found
}

func (s section) cutFrom(text string) string {
	if s.options == nil {
		return text
	}
	before, after := strings.TrimRight(text[:s.start], " \t\r\n"), text[s.end:]
	if before == "" || after == "" {
		return before + after
	}
	return before + "\n\n" + after
}

// lastHeading gives the offset of the last Options heading that a number
// follows, or -1.
func lastHeading(text string) int {
	const none = -1
	last, heading, bare := none, none, none
	for at, line := range unfenced(text) {
		if heading == none && bare == none && len(line) < len("options") {
			continue
		}
		words := strings.TrimSpace(line)
		switch {
		case words == "":
			bare = none
		case bare != none && (strings.Trim(words, "=") == "" || strings.Trim(words, "-") == ""):
			heading, bare = bare, none
		case heading != none && words[0] >= '0' && words[0] <= '9':
			last, heading = heading, none
		case !readsOptions(words) || strings.HasPrefix(line, "    ") || line[0] == '\t':
			heading, bare = none, none
		case strings.HasPrefix(strings.TrimLeft(words, "#"), " ") || strings.HasPrefix(words, "**") || strings.HasPrefix(words, "__"):
			heading, bare = at, none
		default: // a heading only if it is underlined
			heading, bare = none, at
		}
	}
	return last
}

func readsOptions(line string) bool {
	const longest = 32
	decoration := func(r rune) bool { return r < utf8.RuneSelf && strings.IndexByte("#*_: ", byte(r)) >= 0 }
	return len(line) <= longest && strings.EqualFold(strings.TrimFunc(line, decoration), "options")
}
