// Package highlight splits a diff's lines into pieces to colour, and spells out
// the characters that a reader could otherwise miss.
package highlight

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/server/review"
)

const (
	maxLine  = 10_000          // bytes that are shown of a line
	maxLexed = 1000            // bytes of a line that is coloured
	patience = 2 * time.Second // after which the remaining lines stay plain
)

// Piece is part of a line, and its CSS class if it has one.
type Piece struct{ Class, Text string }

// Lines gives the pieces of each of some lines of a file.
func Lines(name string, lines []review.Line) [][]Piece {
	pieces := make([][]Piece, len(lines))
	if lexer := lexers.Match(path.Base(name)); lexer != nil {
		_, _ = lexer.Tokenise(nil, "") // compiles its rules, which is done once
		deadline := time.Now().Add(patience)
		for start, end := 0, 1; start < len(lines); end++ {
			if end < len(lines) && !lines[end].StartsHunk() {
				continue
			}
			// Each side is read alone, or a deleted quote would open a string in the added lines.
			hunk := lines[start:end]
			colour(lexer, hunk, pieces[start:end], deadline, func(l review.Line) bool { return l.New > 0 })
			if slices.ContainsFunc(hunk, func(l review.Line) bool { return l.Old > 0 && l.New == 0 }) {
				colour(lexer, hunk, pieces[start:end], deadline, func(l review.Line) bool { return l.Old > 0 })
			}
			start = end
		}
	}
	for i, line := range lines {
		pieces[i] = finish(line, pieces[i])
	}
	return pieces
}

// colour gives pieces to the lines of one side that have none yet.
func colour(lexer chroma.Lexer, hunk []review.Line, pieces [][]Piece, deadline time.Time, onSide func(review.Line) bool) {
	var source strings.Builder
	var places []int
	for i, line := range hunk {
		if onSide(line) && len(line.Text) <= maxLexed {
			source.WriteString(content(line) + "\n")
			places = append(places, i)
		}
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source.String())
	var line []Piece
	for err == nil && len(places) > 0 && time.Now().Before(deadline) {
		token := next()
		if token == chroma.EOF {
			return
		}
		for text := range strings.Lines(token.Value) {
			text, ends := strings.CutSuffix(text, "\n")
			if line = join(line, Piece{class(token.Type), text}); ends && len(places) > 0 {
				if pieces[places[0]] == nil {
					pieces[places[0]] = line
				}
				line, places = nil, places[1:]
			}
		}
	}
}

func class(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return "keyword"
	case t.InCategory(chroma.Literal):
		return "literal"
	case t.InCategory(chroma.Comment):
		return "remark"
	}
	return ""
}

func join(line []Piece, next Piece) []Piece {
	if last := len(line) - 1; last >= 0 && line[last].Class == next.Class {
		line[last].Text += next.Text
		return line
	}
	return append(line, next)
}

// content gives a line without its ending.
func content(line review.Line) string {
	return strings.TrimSuffix(strings.TrimSuffix(line.Text, "\r\n"), "\n")
}

// finish makes sure that the pieces say all that the line does, whatever a lexer made of it.
func finish(line review.Line, coloured []Piece) (pieces []Piece) {
	text, lexed := content(line), ""
	for _, piece := range coloured {
		lexed += piece.Text
	}
	if lexed != text {
		coloured = []Piece{{Text: api.Clean(text[:min(len(text), maxLine)])}}
	}
	for _, piece := range coloured {
		pieces = append(pieces, spell(piece)...)
	}
	if len(text) > maxLine {
		pieces = append(pieces, Piece{"note", fmt.Sprintf("%d more bytes are not shown", len(text)-maxLine)})
	}
	switch {
	case strings.HasSuffix(line.Text, "\r\n"):
		pieces = append(pieces, Piece{"note", "CRLF"})
	case !strings.HasSuffix(line.Text, "\n") && !line.StartsHunk():
		pieces = append(pieces, Piece{"note", "no newline"})
	}
	return pieces
}

func spell(piece Piece) (pieces []Piece) {
	from := 0
	for at, r := range piece.Text {
		if prose.Unseen(r) {
			pieces = append(pieces, Piece{piece.Class, piece.Text[from:at]}, Piece{"unseen", fmt.Sprintf(`\u{%x}`, r)})
			from = at + len(string(r))
		}
	}
	return append(pieces, Piece{piece.Class, piece.Text[from:]})
}
