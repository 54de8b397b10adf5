package remote

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/intray/intray/server/api"
)

// style is the parameter of a terminal's Select Graphic Rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// screen gathers output. What is written to it is made printable, so the only
// control sequences that it holds are those of paint.
type screen struct {
	text   strings.Builder
	width  int // zero unless it is bound for a terminal
	colour bool
}

func (s *screen) Write(p []byte) (int, error) {
	s.text.WriteString(Printable(string(p)))
	return len(p), nil
}

// show sends what describe writes to a file, in one write.
func show(to *os.File, describe func(w io.Writer)) error {
	s := screen{width: columns(to)}
	s.colour = s.width > 0 && os.Getenv("NO_COLOR") == ""
	describe(&s)
	_, err := to.WriteString(s.text.String())
	return err
}

// columns gives a terminal's width, and zero for a dumb one or any other file.
func columns(file *os.File) int {
	const unknown = 80
	width, _, err := term.GetSize(int(file.Fd()))
	switch {
	case err != nil, os.Getenv("TERM") == "dumb":
		return 0
	case width == 0:
		return unknown
	}
	return width
}

// paint writes text, in a style if w takes colour.
func paint(w io.Writer, look style, text string) {
	if s, ok := w.(*screen); ok && s.colour && look != plain {
		s.text.WriteString("\x1b[" + string(look) + "m")
		defer s.text.WriteString("\x1b[0m")
	}
	fmt.Fprint(w, text)
}

// statusLine is one line of progress on standard error, if that is a terminal.
type statusLine struct {
	began time.Time
	text  string
}

const eraseLine = "\r\x1b[K"

func (s *statusLine) set(text string) {
	s.text = Printable(api.OneLine(text))
	if width := columns(os.Stderr); width > 0 {
		fmt.Fprint(os.Stderr, eraseLine+cut(time.Since(s.began).Round(time.Second).String()+gutter+s.text, width-1))
	}
}

func (s *statusLine) clear() {
	if columns(os.Stderr) > 0 {
		fmt.Fprint(os.Stderr, eraseLine)
	}
}
