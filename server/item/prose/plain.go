package prose

import (
	"bufio"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	render "github.com/yuin/goldmark/renderer/html"
)

// plain is text without markup, on one line, with single spaces.
type plain struct {
	text   string
	masked string // text with each byte of code and URLs overwritten, so that their punctuation means nothing
	entry  bool   // it is in a list
}

func (p plain) slice(from, to int) plain {
	return plain{p.text[from:to], p.masked[from:to], p.entry}
}

// plain gives the words of a block, less its images.
func (d document) plain(block ast.Node) plain {
	var w plainWriter
	walk(block, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Image:
			return false
		case *ast.AutoLink:
			w.write(string(node.Label(d.source)), true)
		case *ast.Text:
			if value := string(node.Value(d.source)); node.IsRaw() {
				w.write(value, true)
			} else {
				w.write(unescape(value), false)
			}
			w.gap = w.gap || node.SoftLineBreak() || node.HardLineBreak()
		}
		return true
	})
	return plain{string(w.text), string(w.masked), block.Parent().Kind() == ast.KindListItem}
}

// unescape resolves entities and backslashes. It goes through the renderer,
// which does both in one pass and so leaves an escaped entity as it is.
func unescape(value string) string {
	if !strings.ContainsAny(value, `\&`) {
		return value
	}
	var rendered strings.Builder
	buffer := bufio.NewWriterSize(&rendered, len(value))
	render.DefaultWriter.Write(buffer, []byte(value))
	_ = buffer.Flush() // a Builder never fails
	return html.UnescapeString(rendered.String())
}

// plainWriter collapses spaces and control characters as it collects text.
type plainWriter struct {
	text, masked []byte
	gap          bool
}

func (w *plainWriter) write(words string, code bool) {
	for _, r := range words {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			w.gap = true
			continue
		}
		if w.gap && len(w.text) > 0 {
			w.text, w.masked = append(w.text, ' '), append(w.masked, ' ')
		}
		w.gap = false
		w.text = utf8.AppendRune(w.text, r)
		if code {
			w.masked = append(w.masked, "xxxx"[:utf8.RuneLen(r)]...)
		} else {
			w.masked = utf8.AppendRune(w.masked, r)
		}
	}
}
