package api

import (
	"strings"
	"unicode/utf8"
)

const clipMarker = "\n[… clipped]"

// Clean returns text that PostgreSQL and JSON can hold: NUL and bytes that are
// not UTF-8 become the replacement character.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Clip cleans text and, if it is longer than limit bytes, cuts it to that many
// with a marker at the end.
func Clip(text string, limit int) string {
	text = Clean(text)
	if len(text) <= limit {
		return text
	}
	end := max(limit-len(clipMarker), 0)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + clipMarker
}

// Clipped reports whether Clip has cut a text.
func Clipped(text string) bool { return strings.HasSuffix(text, clipMarker) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnixLines ends each of a text's lines with a line feed, whatever it was saved with.
func UnixLines(text string) string { return lineEnds.Replace(text) }

// OneLine puts single spaces between a text's words, so that it can't pose as another row or entry.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Line makes one clean line of a text, with an ellipsis if it has more than most characters.
func Line(text string, most int) string {
	line := []rune(OneLine(Clean(text)))
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}
