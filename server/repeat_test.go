package server_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestALateCopyOfAClaimLeavesTheAgentItsToken(t *testing.T) {
	t.Parallel()
	w := start(t)
	task, worker := w.task("The only one"), w.Worker()
	request := api.ClaimRequest{Wait: int(patience.Seconds())}
	claim, err := worker.Once("claim").Claim(t.Context(), request)
	require.NoError(t, err)
	_, err = worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{})
	require.NoError(t, err)

	late, err := worker.Once("claim").Claim(t.Context(), request)
	require.NoError(t, err)
	assert.Nil(t, late)
	w.patch(w.Client(claim.Token), task.ID, api.Patch{Note: new("Still here.")})
}

func TestCopiesOfAClaimThatShareABatchGetOneSession(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker := w.Worker()
	for round := range 20 {
		task := w.task(fmt.Sprint("Task ", round))
		var copies sync.WaitGroup
		for i := range 8 {
			copies.Go(func() {
				if i%2 == 0 { // other writes, behind which the copies gather
					_, err := w.Owner.Comment(t.Context(), task.ID, api.NewComment{Text: "Meanwhile."})
					assert.NoError(t, err)
				} else if claim, err := worker.Once(task.ID).Claim(t.Context(), api.ClaimRequest{Wait: int(patience.Seconds())}); assert.NoError(t, err) && assert.NotNil(t, claim) {
					assert.Equal(t, task.ID+"-1", claim.ID)
				}
			})
		}
		copies.Wait()
	}
}
