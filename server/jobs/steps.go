package jobs

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Step does a short part of a long chore, and says how many rows that was.
type Step func(context.Context) (rows int64, err error)

// InSteps takes steps in turn, one at a time, until none has more to do or half
// of a job's time is used. One that fails drops out, and the rest go on.
func InSteps(ctx context.Context, steps ...Step) (failures error) {
	for start := time.Now(); len(steps) > 0 && time.Since(start) < jobTimeout/2; {
		steps = slices.DeleteFunc(steps, func(step Step) bool {
			rows, err := step(ctx)
			failures = errors.Join(failures, err)
			return rows == 0 || err != nil
		})
	}
	return failures
}
