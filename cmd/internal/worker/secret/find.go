package secret

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	// chunk is how much of a stream is searched at a time.
	chunk = 1 << 20
	// overlap covers a value at its most escaped.
	overlap = 6 * api.MaxSecret
)

var longWord = regexp.MustCompile(`(?m)^.*[\w+/=]{20}.*$`)

// tellingLines leaves out such lines as a key's header, which any repository may have.
func tellingLines(value string) string {
	return cmp.Or(strings.Join(longWord.FindAllString(value, -1), "\n"), value)
}

// Find reads a stream to its end, and names a secret that it holds, if any.
func (m *Mask) Find(stream io.Reader) (name string, err error) {
	var window bytes.Buffer
	for err == nil {
		if _, err = io.CopyN(&window, stream, chunk); name == "" && m != nil {
			name = m.nameIn(window.String())
		}
		window.Next(max(0, window.Len()-overlap))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return name, err
}

func (m *Mask) nameIn(text string) string {
	if masked := m.telling.Hide(text); masked != text {
		for _, name := range m.names {
			if strings.Count(masked, label(name)) > strings.Count(text, label(name)) {
				return name
			}
		}
	}
	return ""
}
