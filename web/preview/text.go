// Package preview reads untrusted files into forms that a page can show.
package preview

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/intray/intray/server/api"
)

// Text decodes the start of a file: by its byte order mark, else as UTF-8, else
// as Windows-1252, which is what Excel saves as plain CSV.
func Text(start []byte) string {
	var fallback encoding.Encoding = charmap.Windows1252
	if isUTF8(start) {
		fallback = unicode.UTF8
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), start) // decoders replace what they can't read
	return api.UnixLines(string(text))
}

// isUTF8 allows for a last character that is cut short, in text that has others beyond ASCII.
func isUTF8(start []byte) bool {
	for end := len(start); end >= max(len(start)-utf8.UTFMax+1, 0); end-- {
		if whole := start[:end]; utf8.Valid(whole) {
			return end == len(start) || utf8.RuneCount(whole) < end
		}
	}
	return false
}
