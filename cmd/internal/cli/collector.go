package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Memory may grow to smallHeap between two collections, or else by two fifths. By default
// Go lets it double: a small server would spend a fifth of its time collecting,
// and one with many streams would hold twice what it needs.
const smallHeap = 28 << 20

// paceCollector sets the garbage collector's target after each collection, unless GOGC does.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(scanned)
	var live uint64
	for _, sample := range scanned {
		live += sample.Value.Uint64()
	}
	debug.SetGCPercent(max(int(100*smallHeap/max(live, smallHeap/5))-100, 40))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
