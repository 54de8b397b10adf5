package spool

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode"

	"github.com/intray/intray/server/api"
)

// A log keeps its start, up to the first two limits, and its last lines, where
// a failure is usually explained.
const (
	maxLogBytes = 16 << 20
	maxLogLines = 100_000
	tailLines   = 100
)

// terminalCode matches the sequences that colour text, move the cursor or set a title.
var terminalCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))`)

// Log adds text to the log as plain lines. It never waits for the server.
func (e *Entry) Log(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for line := range strings.SplitSeq(text, "\n") {
		if e.Mask != nil { // also afterwards, since colours may have split a value
			line = e.Mask.Log(Plain(e.Mask.Text(line)))
		}
		e.log.add(line)
	}
}

type logWriter struct {
	file         *os.File
	bytes, lines int
	err          error // after one, a line may be torn, so no more are written

	tail     [tailLines]string // a ring
	overflow int               // lines that have gone to it
}

func (w *logWriter) add(line string) {
	if w.bytes < maxLogBytes && w.lines < maxLogLines {
		w.write(line)
		return
	}
	if w.overflow == 0 {
		w.write("[… the log is full; its last lines follow when the session ends]")
	}
	w.tail[w.overflow%tailLines] = strings.Clone(line[:min(len(line), api.MaxLogLine+1)])
	w.overflow++
}

func (w *logWriter) write(line string) {
	if w.err == nil {
		var written int
		written, w.err = w.file.WriteString(Plain(line) + "\n")
		w.bytes, w.lines = w.bytes+written, w.lines+1
	}
}

func (w *logWriter) close() error {
	skipped := max(w.overflow-tailLines, 0)
	if skipped > 0 {
		w.write(fmt.Sprintf("[… %d lines left out]", skipped))
	}
	for i := skipped; i < w.overflow; i++ {
		w.write(w.tail[i%tailLines])
	}
	return errors.Join(w.err, w.file.Close())
}

// Plain makes a line safe to store and to print, and no longer than the server takes.
func Plain(line string) string {
	line = api.Clip(strings.TrimSuffix(line, "\r"), api.MaxLogLine)
	if strings.Contains(line, "\x1b") {
		line = terminalCode.ReplaceAllString(line, "")
	}
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}
