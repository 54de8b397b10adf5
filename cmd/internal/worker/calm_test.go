package worker_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestAWorkerIsCalmOnlyBetweenSessions(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	onlineFor := func(want time.Duration) {
		t.Helper()
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			var got time.Duration
			assert.NoError(c, s.server.Pool.QueryRow(t.Context(), "SELECT online_until - reported_at FROM workers").Scan(&got))
			assert.Equal(c, want, got)
		}, patience, 50*time.Millisecond)
	}
	s.script("await go")
	s.start()
	onlineFor(api.CalmOfflineAfter)
	s.file(api.NewItem{})
	onlineFor(api.OfflineAfter)
	s.note("go")
	onlineFor(api.CalmOfflineAfter)
}
