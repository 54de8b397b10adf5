package markdown

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// followable matches the addresses that become links. Any other that names no
// file, such as a script or a path in the agent's checkout, leaves only its label.
var followable = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// links renders links and images. An image from elsewhere becomes a link too,
// because loading one would tell its host who is reading.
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

func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	opening, closing := tags(destination(node))
	file, isFile := fileOf(node)
	if isFile {
		opening, closing = fmt.Sprintf(`<a href="%s">`, html.EscapeString(file.Page)), "</a>"
	}
	status := ast.WalkContinue
	switch {
	case node.Kind() != ast.KindImage:
	case file.Image != "":
		alt := cmp.Or(label(node, source), file.Name)
		opening += fmt.Sprintf(`<img src="%s" alt="%s" loading="lazy">`, html.EscapeString(file.Image), html.EscapeString(alt))
		status = ast.WalkSkipChildren
	case isFile && !node.HasChildren():
		opening += html.EscapeString(file.Name)
	case !isFile:
		opening, closing = opening+`<span class="image">`, "</span>"+closing
	}
	if !entering {
		opening = closing
	}
	_, err := w.WriteString(opening)
	return status, err
}

// label gives the plain words of a link or an image.
func label(node ast.Node, source []byte) string {
	if text, ok := node.(*ast.Text); ok {
		return string(util.UnescapePunctuations(text.Value(source)))
	}
	var words strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words.WriteString(label(child, source))
	}
	return words.String()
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
