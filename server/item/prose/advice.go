package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/intray/intray/server/api"
)

const (
	longestList = 5
	emDash      = "—"
)

// Advise lists what an agent should mend in a message, by the rules opening,
// dash, list and recommended. Without options, those in the text are judged.
// Of a very long text only the start is read.
func Advise(title, text string, options []api.Option) []api.Advice {
	found := findSection(text)
	if len(options) == 0 {
		options = found.options
	}
	body := survey(found.cutFrom(text))

	var advice []api.Advice
	add := func(rule, message string) {
		if message != "" {
			advice = append(advice, api.Advice{Rule: rule, Message: message})
		}
	}
	add("opening", adviseOpening(title, body.paragraphs))
	if body.dash || hasDash(title) || slices.ContainsFunc(options, func(o api.Option) bool { return hasDash(o.Text) }) {
		add("dash", "Replace each em dash with a full stop, a comma or a colon.")
	}
	if longest := max(body.entries, len(options)); longest > longestList {
		add("list", fmt.Sprintf("A list has %d entries. Keep the %d or fewer that matter most.", longest, longestList))
	}
	add("recommended", adviseRecommended(options))
	return advice
}

// Asks reports whether text still asks something: it holds options, or a
// question outside code.
func Asks(text string) bool {
	return Options(text) != nil || strings.ContainsAny(cutBytes(text, excerptBytes), questionMarks) &&
		slices.ContainsFunc(read(text), plain.asks)
}

// findings is what the rules need to know of a text.
type findings struct {
	paragraphs []plain
	dash       bool
	entries    int // in its longest list
}

func survey(text string) findings {
	if text == "" || isPlain(text) {
		return findings{paragraphs: read(text)}
	}
	doc := parse(excerpt(text))
	found := findings{paragraphs: doc.paragraphs()}
	walk(doc.root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.List:
			found.entries = max(found.entries, node.ChildCount())
		case *ast.Text:
			found.dash = found.dash || !node.IsRaw() && strings.Contains(unescape(string(node.Value(doc.source))), emDash)
		}
		return true
	})
	return found
}

// hasDash looks for an em dash outside backticks in a line that isn't Markdown.
func hasDash(line string) bool {
	code := false
	for part := range strings.SplitSeq(line, "`") {
		if !code && strings.Contains(part, emDash) {
			return true
		}
		code = !code
	}
	return false
}

func adviseOpening(title string, paragraphs []plain) string {
	if len(paragraphs) == 0 {
		return ""
	}
	if _, repeated := afterTitle(title, paragraphs); repeated {
		return "The first sentence repeats the title. Open with the outcome or the question instead."
	}
	for end := range paragraphs[0].sentenceEnds() {
		if fits(paragraphs[0].text[:end]) {
			return ""
		}
		break
	}
	return fmt.Sprintf("The first sentence is cut off in the row. Say it in %d characters or fewer.", summaryLength)
}

func adviseRecommended(options []api.Option) string {
	marked := 0
	for _, option := range options {
		if option.Recommended {
			marked++
		}
	}
	if len(options) == 0 || marked == 1 {
		return ""
	}
	return fmt.Sprintf("Mark exactly one option as recommended; %d are.", marked)
}
