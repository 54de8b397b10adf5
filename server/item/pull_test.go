package item_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

var proposed = api.Finish{Outcome: api.StateDone, Pull: &api.PullRequest{Number: 7, Commit: "reviewed"}}

// mergingPull gives a table on which a worker is carrying out the merge of a task's pull request.
func mergingPull(t *testing.T) (b table, id string, merging api.Actor) {
	t.Helper()
	b = newTable(t)
	id, session := b.running()
	b.patch(session, id, api.Patch{Options: &mergeOptions})
	b.Checkpoints[id] = "reviewed"
	require.NoError(t, b.Finish(session, proposed))
	b.answer(owner, id, api.NewAnswer{Option: 1})
	return b, id, b.claim(id)
}

func TestATaskClosedDuringItsMergeIsWatchedUntilAutoMergeIsOff(t *testing.T) {
	t.Parallel()
	b, id, _ := mergingPull(t)

	b.patch(owner, id, api.Patch{Status: new(api.StatusDone)})

	for _, on := range []bool{true, false} {
		b.ReportPull(id, api.PullReport{Number: 7, State: api.PullOpen, Head: "reviewed", AutoMerge: on})
		errand, watched := b.Items[id].Watched()
		assert.Equal(t, on, watched)
		assert.False(t, errand.Approved)
	}
}

func TestOnlyTheReviewedHeadLandsInThePickersName(t *testing.T) {
	t.Parallel()
	for head, closer := range map[string]api.Actor{"reviewed": owner, "other": item.System} {
		b, id, merging := mergingPull(t)
		require.NoError(t, b.Finish(merging, proposed))

		b.ReportPull(id, api.PullReport{Number: 7, State: api.PullMerged, Head: head, Landed: "landed"})

		last := b.Events[len(b.Events)-1]
		assert.Equal(t, []any{api.EventClosed, closer}, []any{last.Type, last.Actor}, head)
	}
}
