package turns_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/turns"
)

func TestOneTurnPerKey(t *testing.T) {
	t.Parallel()
	var keyed turns.Keyed
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	done, err := keyed.Take(t.Context(), "a")
	require.NoError(t, err)

	_, err = keyed.Take(impatient, "a")
	assert.ErrorIs(t, err, context.Canceled)
	_, err = keyed.Take(t.Context(), "b")
	assert.NoError(t, err)

	go done()
	_, err = keyed.Take(t.Context(), "a")
	assert.NoError(t, err)
}
