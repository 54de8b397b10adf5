package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// report says what the run did, and names each violation.
func (e *evidence) report(violations []violation) string {
	tasks, faults := 0, 0
	ends, receipts := map[api.State]int{}, map[api.Receipt]int{}
	for _, s := range e.sessions {
		if ends[s.State]++; s.Epoch == 1 {
			tasks++
		}
	}
	for _, a := range e.answers {
		receipts[a.Receipt]++
	}
	for _, count := range e.faults {
		faults += count
	}

	var out strings.Builder
	fmt.Fprintf(&out, "\nSeed %d: %d tasks under %d faults of %d kinds, in %s\n\n", e.seed, tasks, faults, len(e.faults), e.took.Round(time.Second))
	fmt.Fprintf(&out, "Acknowledged writes: %d\nEvents: %d, to each of %d streams\n", len(e.facts(acknowledged)), len(e.events), len(e.streams))
	fmt.Fprintf(&out, "Sessions: %d (%s)\nAnswers: %d (%s)\n\n", len(e.sessions), tally(ends), len(e.answers), tally(receipts))
	for _, promise := range guarantees {
		broken := slices.DeleteFunc(slices.Clone(violations), func(v violation) bool { return v.broken != promise })
		verdict := "ok  "
		if len(broken) > 0 {
			verdict = "FAIL"
		}
		fmt.Fprintf(&out, "%s  %s\n", verdict, promise)
		for _, v := range broken {
			fmt.Fprintf(&out, "      seed %d: %s\n", e.seed, v.detail)
		}
	}
	if len(violations) > 0 {
		fmt.Fprintf(&out, "\nViolations: %d. Run it again with --seed %d --keep for the logs and the database.\n", len(violations), e.seed)
	}
	return out.String()
}

func tally[Name ~string](counts map[Name]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(parts, ", ")
}
