package logs

import (
	"hash/maphash"
	"log/slog"
	"sync"
	"time"
)

const (
	repeatAfter = time.Minute
	maxRepeats  = 1000 // different lines that are remembered
)

var seed = maphash.MakeSeed()

// repeats holds back a line that has just been written, word for word.
type repeats struct {
	mu   sync.Mutex
	seen map[uint64]repeat
}

type repeat struct {
	written time.Time
	held    int // since then
}

// admit reports whether to write a line, and adds to it how many like it were held back.
func (r *repeats) admit(line *slog.Record) bool {
	words := line.Message
	for attr := range line.Attrs {
		words += " " + attr.String()
	}
	key := maphash.String(seed, words)

	r.mu.Lock()
	defer r.mu.Unlock()
	last := r.seen[key]
	if line.Time.Sub(last.written) < repeatAfter {
		r.seen[key] = repeat{last.written, last.held + 1}
		return false
	}
	if r.seen == nil || len(r.seen) >= maxRepeats {
		r.seen = map[uint64]repeat{}
	}
	r.seen[key] = repeat{written: line.Time}
	if last.held > 0 {
		line.AddAttrs(slog.Int("repeats", last.held))
	}
	return true
}
