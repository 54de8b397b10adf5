// Package tasklist reads tasks from the files that people keep them in: a text
// or Markdown list, JSON Lines, or a CSV from a spreadsheet or a tracker.
package tasklist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/server/api"
)

const maxFile = 64 << 20

// Format is a kind of file.
type Format string

// The formats.
const (
	Auto  Format = "auto"
	Text  Format = "list"
	JSONL Format = "jsonl"
	CSV   Format = "csv"
)

// List is what a file holds.
type List struct {
	Tasks    []api.ImportTask // the unfinished ones, each after its parent
	Finished int
	Notes    []string // on what else was passed over
}

// Read reads a file. Its name helps to tell its format. An error names the line.
func Read(file io.Reader, name string, format Format) (List, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return List{}, err
	}
	if other, err := archive.NewReader(bytes.NewReader(content)); err == nil {
		return List{}, other.Header.Misplaced(name)
	}
	text, err := decode(content)
	if err != nil {
		return List{}, err
	}
	if format == Auto {
		format = guess(name, text)
	}
	var found entries
	if err := map[Format]func(*entries, string) error{Text: readText, JSONL: readJSONL, CSV: readCSV}[format](&found, text); err != nil {
		return List{}, err
	}
	if len(found.all) == 0 {
		return List{}, errors.New("it holds no tasks")
	}
	return found.list()
}

// decode reads UTF-8, or UTF-16 with a byte order mark. It refuses other encodings, which it could only guess at.
func decode(content []byte) (string, error) {
	const advice = `save it as UTF-8, which in Excel is "CSV UTF-8"`
	if len(content) > maxFile {
		return "", fmt.Errorf("it is larger than the limit of %d MiB: import it in parts", maxFile>>20)
	}
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) || bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("it is a workbook or a zip file, not text: " + advice)
	}
	// The decoder of a marked file would replace bad bytes without a word.
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), bytes.TrimPrefix(content, []byte("\ufeff")))
	if err != nil {
		return "", err
	}
	text, n := api.UnixLines(string(content)), 0
	for line := range strings.Lines(text) {
		if n++; strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d holds a NUL byte, so the file is binary, or UTF-16 with no byte order mark: %s", n, advice)
		}
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d is not UTF-8, and may be Windows-1252: %s", n, advice)
		}
	}
	// DOS marks the end of a file. An accent has two spellings, which must not make two tasks.
	return norm.NFC.String(strings.TrimSuffix(text, "\x1a")), nil
}

func guess(name, text string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv":
		return CSV
	case ".jsonl", ".ndjson", ".json":
		return JSONL
	case ".md", ".markdown":
		return Text
	}
	if opensJSON.MatchString(text) {
		return JSONL
	}
	if head := findHeader(text); head.known > 1 || head.known == 1 && head.line == 1 {
		return CSV
	}
	return Text
}
