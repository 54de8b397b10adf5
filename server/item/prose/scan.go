package prose

import (
	"iter"
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	byteOrderMark = "\uFEFF"
	ellipsis      = "…"

	excerptBytes = 16 << 10
	parseBudget  = 2_000_000
)

// unfenced yields each line that is neither empty nor part of fenced code, with
// its offset. It is the only pass made over the whole of a long text.
func unfenced(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var open fence
		for at := len(text) - len(strings.TrimPrefix(text, byteOrderMark)); at < len(text); {
			if text[at] == '\n' {
				at++
				continue
			}
			end := lineEnd(text, at)
			if line := text[at:end]; !open.takes(line) && !yield(at, line) {
				return
			}
			at = end
		}
	}
}

// lineEnd gives the offset past the line that holds offset at.
func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

// fence is the marker that opened a block of code, or empty outside one.
type fence struct {
	marker string
	indent int
}

// takes reports whether line opens, continues or closes fenced code.
func (f *fence) takes(line string) bool {
	indent := 0
	for indent < len(line)-1 && line[indent] == ' ' {
		indent++
	}
	rest := line[indent:]
	if f.marker != "" {
		if indent < f.indent+4 && strings.HasPrefix(rest, f.marker) && strings.Trim(rest, f.marker[:1]+" \t\r\n") == "" {
			*f = fence{}
			return true
		}
		if f.indent < 2 || indent > 0 || rest[0] <= ' ' {
			return true
		}
		*f = fence{} // the list entry that held it has ended
	}
	if indent > 3 || !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return false
	}
	info := strings.TrimLeft(rest, rest[:1])
	if rest[0] == '`' && strings.Contains(info, "`") {
		return false
	}
	*f = fence{marker: rest[:len(rest)-len(info)], indent: indent}
	return true
}

// excerpt gives as much of text as is cheap to parse. It leaves out fenced
// code, so that the words after a long listing are still found.
func excerpt(text string) string {
	var kept strings.Builder
	next := 0
	for at, line := range unfenced(text) {
		if at != next {
			kept.WriteByte('\n')
		}
		next = at + len(line)
		if kept.WriteString(cutBytes(line, excerptBytes)); kept.Len() >= excerptBytes {
			break
		}
	}
	whole := api.Clean(kept.String())
	start := Affordable(whole, parseBudget)
	if len(start) < len(whole) && !strings.HasSuffix(start, "\n") {
		return start + ellipsis
	}
	return start
}
