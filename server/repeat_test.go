package server_test

import (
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
