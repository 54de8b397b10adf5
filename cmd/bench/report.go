package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

// referenceFloor is the F that times are scaled to, so that machines can be compared.
const referenceFloor = 9500

// result is a line of the table. One of its figures is set.
type result struct {
	work      string
	perSecond float64
	took      time.Duration
	small     time.Duration // with took: the same on a small input
	memory    int           // bytes
	sent      int           // bytes
	core      float64       // the share of one that was used
}

type report struct {
	floorBefore, floorAfter float64
	results                 []result
}

func (r report) write(w io.Writer) error {
	floor := (r.floorBefore + r.floorAfter) / 2
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\n%d cores, %s/%s, %d clients\tMeasured\tAgainst the floor\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, clients)
	fmt.Fprintf(table, "The floor, F (%.0f before, %.0f after)\t%.0f/s\t1 F\n", r.floorBefore, r.floorAfter, floor)
	for _, line := range r.results {
		switch ms := line.took.Seconds() * 1000; {
		case line.memory > 0:
			fmt.Fprintf(table, "%s\t%d MiB\t\n", line.work, line.memory>>20)
		case line.sent > 0:
			fmt.Fprintf(table, "%s\t%.1f KB\t\n", line.work, float64(line.sent)/1000)
		case line.core > 0:
			fmt.Fprintf(table, "%s\t%.1f%% of a core\t\n", line.work, line.core*100)
		case line.small > 0:
			fmt.Fprintf(table, "%s\t%.2f ms, %.2f ms\t%.1f times the small\n", line.work, line.small.Seconds()*1000, ms, line.took.Seconds()/line.small.Seconds())
		case line.took > 0:
			fmt.Fprintf(table, "%s\t%.2f ms\t%.2f ms at F = %d\n", line.work, ms, ms*floor/referenceFloor, referenceFloor)
		default:
			fmt.Fprintf(table, "%s\t%.0f/s\t%.3f F\n", line.work, line.perSecond, line.perSecond/floor)
		}
	}
	return table.Flush()
}

// median takes n samples, one after another.
func median(n int, sample func() (time.Duration, error)) (time.Duration, error) {
	times := make([]time.Duration, n)
	for i := range times {
		var err error
		if times[i], err = sample(); err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[n/2], nil
}

func rate(count int, since time.Time) float64 { return float64(count) / time.Since(since).Seconds() }
