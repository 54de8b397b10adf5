// Package markdown turns untrusted Markdown into HTML that is safe to put in a
// page: it holds no HTML of the writer's, runs nothing, and loads only the
// files that it is given.
package markdown

import (
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	render "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// What a text may cost, for each byte that may be shown of it.
const (
	budgetPerByte   = 250 // of prose.Affordable's
	bytesPerLine    = 32  // a browser takes seconds over tens of thousands of lines
	bytesPerElement = 16
	maxGrowth       = 16 // a link defined once can be used thousands of times
)

const maxDepth = 24

var engine = goldmark.New(
	goldmark.WithParser(prose.NewParser()),
	goldmark.WithExtensions(
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), // CSP forbids style
		extension.Strikethrough, extension.Linkify, extension.TaskList,
	),
	goldmark.WithRendererOptions(render.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(links{}, 1))),
)

// accessible lets the keyboard scroll what may overflow, and names the boxes of
// a task list. It meets only our own tags, since the writer's are escaped.
var accessible = strings.NewReplacer(
	"<pre>", `<pre tabindex="0">`, "<table>", `<table tabindex="0">`, "<input ", `<input aria-label="Done" `,
)

// Render gives the HTML of about limit bytes of source at most, and reports
// whether that was all of it. Markup too tangled to lay out is shown as typed.
func Render(source string, limit int, files ...File) (markup string, whole bool) {
	source = strings.TrimPrefix(source, "\uFEFF")
	start := api.Clean(prose.Affordable(head(source, limit), limit*budgetPerByte))
	whole = len(source) <= limit && start == api.Clean(source)
	if !whole {
		start = strings.TrimSuffix(start, "\uFFFD") + "…"
	}

	data := []byte(start)
	root := engine.Parser().Parse(text.NewReader(data))
	attach(root, files)
	var out strings.Builder
	if tangled(root, limit) || engine.Renderer().Render(&out, data, root) != nil {
		return accessible.Replace("<pre>" + html.EscapeString(start) + "</pre>"), whole
	}
	return accessible.Replace(out.String()), whole
}

// head gives the start of source that keeps to limit, in bytes and in lines.
func head(source string, limit int) string {
	source = source[:min(len(source), limit)]
	lines := 0
	for i := range len(source) {
		if source[i] == '\n' || source[i] == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			if lines++; lines*bytesPerLine > limit {
				return source[:i]
			}
		}
	}
	return source
}

// tangled reports whether a document nests too deeply, or would make far more
// HTML than limit bytes of ordinary text do.
func tangled(root ast.Node, limit int) bool {
	var depth, deepest, elements, linkBytes int
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if !entering {
			depth--
			return ast.WalkContinue, nil
		}
		if depth++; node.Kind() != ast.KindText {
			elements++
		}
		deepest, linkBytes = max(deepest, depth), linkBytes+len(destination(node))
		return ast.WalkContinue, nil
	})
	return deepest > maxDepth || elements*bytesPerElement > limit || linkBytes > limit*maxGrowth
}
