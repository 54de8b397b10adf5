package api

import (
	"strings"
	"unicode/utf8"
)

// Limits on what a request may carry. Past one, a call is refused with a
// message that names it; text from a process is clipped instead.
const (
	MaxTitle      = 300      // characters
	MaxKey        = 300      // characters
	MaxText       = 1 << 20  // bytes in a body, note, result or answer
	MaxOptions    = 9        // one for each number key
	MaxOptionText = 500      // characters
	MaxLogLine    = 64 << 10 // bytes
	MaxLogLines   = 1000     // lines in one call
	MaxPage       = 200      // rows
	DefaultPage   = 50       // rows
	MaxHoldMS     = 600_000  // how long an answer may be held

	// MaxRequest leaves room for three full texts in which JSON escapes every byte.
	MaxRequest = 20 << 20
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
