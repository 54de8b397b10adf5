package remote

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/intray/intray/server/api"
)

const gutter = "  "

// table writes a line for each of the things, or says on standard error that
// there are none. The header has a word for each cell. Only a terminal gets
// the header, and cells that are cut to fit.
func table[T any](w io.Writer, things []T, plural, header string, cells func(T) []string) {
	if len(things) == 0 {
		remark("No %s.", plural)
		return
	}
	var room int
	var rows [][]string
	if s, ok := w.(*screen); ok && s.width > 0 {
		room, rows = s.width, [][]string{strings.Fields(header)}
	}
	for _, thing := range things {
		row := cells(thing)
		for i, cell := range row {
			row[i] = cmp.Or(Printable(api.OneLine(cell)), "-")
		}
		rows = append(rows, row)
	}
	widths := fit(rows, room)
	for n, row := range rows {
		var line string
		for i, cell := range row {
			cell = cut(cell, widths[i])
			line += cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)) + gutter
		}
		look := plain
		if n == 0 && room > 0 {
			look = faint
		}
		paint(w, look, strings.TrimRight(line, " "))
		fmt.Fprintln(w)
	}
}

// fit gives each column's width, and narrows the widest until all have room.
// It cuts no id, nor the first column, which names the row.
func fit(rows [][]string, room int) []int {
	widths := make([]int, len(rows[0]))
	total := len(gutter) * (len(widths) - 1)
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
		total += widths[i]
	}
	for rest := widths[1:]; room > 0 && total > room && len(rest) > 0 && slices.Max(rest) > api.IDLength; total-- {
		rest[slices.Index(rest, slices.Max(rest))]--
	}
	return widths
}

// cut shortens text to a number of columns, between characters.
func cut(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	var kept strings.Builder
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() < width; width -= characters.Width() {
		kept.WriteString(characters.Str())
	}
	return kept.String() + "…"
}

// writeFields writes pairs of a label and a value, leaving out the empty values.
func writeFields(w io.Writer, pairs ...string) {
	var width int
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			width = max(width, len(pair[0])+len(gutter))
		}
	}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			paint(w, faint, fmt.Sprintf("%-*s", width, pair[0]))
			writeText(w, strings.ReplaceAll(api.UnixLines(strings.TrimSpace(pair[1])), "\n", "\n"+strings.Repeat(" ", width)))
		}
	}
}

// when gives word if a condition holds.
func when(holds bool, word string) string {
	if holds {
		return word
	}
	return ""
}
