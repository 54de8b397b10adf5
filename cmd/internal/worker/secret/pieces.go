package secret

import (
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	// piece is the shortest part of a value that is masked anywhere, and edge the
	// shortest start or end of one that is masked where a line breaks.
	piece = 12
	edge  = 6
)

// pieces holds the names of secrets, by parts of their values.
type pieces struct{ inner, starts, ends map[string]string }

func newPieces() pieces { return pieces{map[string]string{}, map[string]string{}, map[string]string{}} }

func (p pieces) add(name, value string) {
	for i := 0; i+piece <= len(value); i++ {
		if part := value[i : i+piece]; len(strings.Trim(part, " \t\n-=")) > edge { // and not indentation or a rule
			p.inner[part] = name
		}
	}
	for size := edge; size < min(piece, len(value)); size++ {
		p.starts[value[:size]], p.ends[value[len(value)-size:]] = name, name
	}
}

func (p pieces) mask(text string) string {
	var masked strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		hidden := 0 // where the latest part ends
		for i := range len(line) {
			if name, size := p.at(content, min(i, len(content))); size > 0 {
				if i >= hidden {
					masked.WriteString(label(name))
				}
				hidden = max(hidden, i+size)
			}
			if i >= hidden {
				masked.WriteByte(line[i])
			}
		}
	}
	return masked.String()
}

// at finds the part that starts at an offset in a line, which has no line end.
func (p pieces) at(line string, i int) (name string, size int) {
	rest := line[i:]
	if name, ok := p.inner[rest[:min(piece, len(rest))]]; ok {
		return name, piece
	}
	if len(rest) < piece && p.starts[rest] != "" {
		return p.starts[rest], len(rest)
	}
	if i == 0 || line[:i] == api.LogOutput {
		for size := min(piece-1, len(rest)); size >= edge; size-- {
			if name, ok := p.ends[rest[:size]]; ok {
				return name, size
			}
		}
	}
	return "", 0
}
