package prose

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/intray/intray/server/api"
)

var recommendation = regexp.MustCompile(`(?i) ?\( ?recommended ?\)`)

// Options gives the options of the last Options section in text, or nil if it
// has none. Each top-level entry of the numbered list is one option.
func Options(text string) []api.Option {
	return findSection(text).options
}

// WithoutOptions gives text less its Options section, for while the picker
// shows. A section that says more than its options do is left in place.
func WithoutOptions(text string) string {
	found := findSection(text)
	if found.saysMore {
		return text
	}
	return found.cutFrom(text)
}

func withoutSection(text string) string { return findSection(text).cutFrom(text) }

// add makes an option of a list entry.
func (s *section) add(doc document, entry ast.Node) {
	var paragraphs []string
	walk(entry, func(node ast.Node) bool {
		switch node.Kind() {
		case ast.KindParagraph, ast.KindTextBlock:
			paragraphs = append(paragraphs, doc.plain(node).text)
		case ast.KindText, ast.KindEmphasis, ast.KindCodeSpan, ast.KindAutoLink:
		default: // a link's target, an image, code or a nested list
			s.saysMore = true
			return false
		}
		return true
	})
	marked := strings.Join(paragraphs, " ")
	text := recommendation.ReplaceAllLiteralString(marked, "")
	option := api.Option{Text: strings.TrimSpace(text), Recommended: text != marked, Action: api.ActionReply}
	if option.Text == "" || len(s.options) == api.MaxOptions {
		s.saysMore = true
		return
	}
	if utf8.RuneCountInString(option.Text) > api.MaxOptionText {
		option.Text = string([]rune(option.Text)[:api.MaxOptionText-1]) + ellipsis
		s.saysMore = true
	}
	s.options = append(s.options, option)
}
