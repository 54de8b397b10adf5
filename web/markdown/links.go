package markdown

import (
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// followable matches the addresses that become links. Any other, such as a
// script or a path in the agent's checkout, leaves only its label.
var followable = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// links renders links and images. An image becomes a link too, because loading
// one would tell its host who is reading.
type links struct{}

func (links) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindLink, renderLink)
	r.Register(ast.KindImage, renderLink)
	r.Register(ast.KindAutoLink, renderAutoLink)
}

func destination(node ast.Node) []byte {
	switch node := node.(type) {
	case *ast.Link:
		return node.Destination
	case *ast.Image:
		return node.Destination
	}
	return nil
}

func renderLink(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	opening, closing := tags(destination(node))
	if node.Kind() == ast.KindImage {
		opening, closing = opening+`<span class="image">`, "</span>"+closing
	}
	if !entering {
		opening = closing
	}
	_, err := w.WriteString(opening)
	return ast.WalkContinue, err
}

func renderAutoLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	link, ok := node.(*ast.AutoLink)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	opening, closing := tags(link.URL(source))
	_, err := fmt.Fprintf(w, "%s%s%s", opening, util.EscapeHTML(link.Label(source)), closing)
	return ast.WalkContinue, err
}

func tags(address []byte) (opening, closing string) {
	if !followable.Match(address) {
		return "", ""
	}
	href := util.EscapeHTML(util.URLEscape(address, true))
	return fmt.Sprintf(`<a href="%s" target="_blank" rel="noopener noreferrer">`, href), "</a>"
}
