package review

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// section is one file's part of a patch. Past its room, lines are only counted.
type section struct {
	head, hunks    []byte
	added, deleted int
	cost, room     int
}

// read takes lines up to the next file's, and reports whether there is none.
func (s *section) read(in *bufio.Reader) (last bool, err error) {
	const start = "diff --git "
	for atStart := true; ; {
		if next, _ := in.Peek(len(start)); atStart && len(s.head) > 0 && string(next) == start {
			return false, nil
		}
		piece, err := in.ReadSlice('\n')
		s.take(piece, atStart)
		if atStart = err == nil; errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return false, err
		}
	}
}

func (s *section) take(piece []byte, startsLine bool) {
	starts := func(prefix string) bool { return startsLine && bytes.HasPrefix(piece, []byte(prefix)) }
	switch {
	case len(piece) == 0:
		return
	case s.cost == 0 && !starts("@@ ") && len(s.head) < maxHead:
		s.head = append(s.head, piece...)
		return
	case starts("+"):
		s.added++
	case starts("-"):
		s.deleted++
	}
	if s.cost += len(piece) + lineCost; s.cost <= s.room {
		s.hunks = append(s.hunks, piece...)
	}
}
