package process

import (
	"bytes"
	"sync"
)

// Head is a writer that keeps the first Limit bytes and discards the rest.
type Head struct {
	Limit int

	kept []byte
}

func (h *Head) Write(data []byte) (int, error) {
	h.kept = append(h.kept, data[:min(len(data), h.Limit-len(h.kept))]...)
	return len(data), nil
}

// Close does nothing.
func (*Head) Close() error { return nil }

// String gives what was kept.
func (h *Head) String() string { return string(h.kept) }

// Lines is a writer that hands on whole lines, without their line feed.
type Lines struct {
	line Head
	emit func(line []byte)
}

// NewLines calls emit with the first limit bytes of each line. They are valid
// only during the call.
func NewLines(limit int, emit func(line []byte)) *Lines {
	return &Lines{line: Head{Limit: limit}, emit: emit}
}

func (l *Lines) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		text, whole := bytes.CutSuffix(part, []byte("\n"))
		_, _ = l.line.Write(text)
		if whole {
			l.flush()
		}
	}
	return len(data), nil
}

// Close hands on a last line that has no line feed.
func (l *Lines) Close() error {
	if len(l.line.kept) > 0 {
		l.flush()
	}
	return nil
}

func (l *Lines) flush() {
	l.emit(l.line.kept)
	l.line.kept = l.line.kept[:0]
}

// Tail is a writer that keeps the last Limit bytes. It is safe for concurrent use.
type Tail struct {
	Limit int

	mu   sync.Mutex
	kept []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-t.Limit):]
	return len(data), nil
}

// String gives what was kept.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
