package file

import (
	"io/fs"
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/intray/intray/server/api"
)

// The media types of the files that pages show, other than bitmaps. No file has
// a type that a browser would run as a script or apply as a style sheet.
const (
	SVG      = "image/svg+xml"
	HTML     = "text/html"
	Markdown = "text/markdown"
	CSV      = "text/csv"
	Text     = "text/plain"

	opaque = "application/octet-stream"
)

var byExtension = map[string]string{
	".svg": SVG, ".html": HTML, ".htm": HTML, ".md": Markdown, ".markdown": Markdown, ".csv": CSV, ".tsv": CSV,
}

// mediaType decides what a file is from its name and its first bytes. What the uploader calls it is ignored.
func mediaType(name string, start []byte) string {
	sniffed := http.DetectContentType(start)
	switch named := byExtension[strings.ToLower(path.Ext(name))]; {
	case sniffed == "image/png", sniffed == "image/jpeg", sniffed == "image/gif", sniffed == "image/webp":
		return sniffed
	case named != "":
		return named
	case strings.HasPrefix(sniffed, "text/"):
		return Text
	}
	return opaque
}

// checkName refuses a name that would leave the folder that a worker puts it in, or read as another name.
func checkName(name string) error {
	misleads := func(r rune) bool { return r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	if name == "." || !fs.ValidPath(name) || len(name) > api.MaxFileName || strings.ContainsFunc(name, misleads) {
		return api.Invalid("%.80q can't be a file's name. Give one such as shots/home.png, of at most %d bytes, with no .., backslash or control character.", name, api.MaxFileName)
	}
	return nil
}
