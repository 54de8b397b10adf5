package prose

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdown = NewParser()

// NewParser gives a parser for the Markdown of items: CommonMark with tables,
// and without HTML, which stays the text that it was typed as.
func NewParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200),
		),
	)
}

// document is parsed Markdown.
type document struct {
	root   ast.Node
	source []byte
}

func parse(source string) document {
	data := []byte(source)
	return document{markdown.Parse(text.NewReader(data)), data}
}

// walk visits the nodes under root in order, and enters those that visit accepts.
func walk(root ast.Node, visit func(ast.Node) bool) {
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if visit(node) {
			walk(node, visit)
		}
	}
}

func isParagraph(node ast.Node) bool {
	return node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
}

// paragraphs gives the running text, without headings, code blocks or tables.
func (d document) paragraphs() []plain {
	var found []plain
	walk(d.root, func(node ast.Node) bool {
		if isParagraph(node) {
			if words := d.plain(node); words.text != "" {
				found = append(found, words)
			}
			return false
		}
		return node.Type() == ast.TypeBlock
	})
	return found
}

// read gives the running text at the start of a Markdown text.
func read(source string) []plain {
	switch {
	case source == "":
		return nil
	case isPlain(source):
		return []plain{{text: source, masked: source}}
	}
	return parse(excerpt(source)).paragraphs()
}

// isPlain spots the short line of ordinary words that needs no parser.
func isPlain(source string) bool {
	const short = 512
	special := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("\\`*_[<&", r) }
	return len(source) <= short && unicode.IsLetter(rune(source[0])) && !strings.ContainsFunc(source, special) &&
		!strings.Contains(source, "  ") && !strings.HasSuffix(source, " ")
}
