package worker_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
)

func TestNoAgentStartsWithATokenThatARepeatedClaimHasReplaced(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`echo ran >>runs; echo "Painted after $(grep -c ran runs) run."`)
	replaceToken := sync.OnceFunc(func() {
		_, err := s.server.Pool.Exec(t.Context(), "UPDATE sessions SET token_hash = 'from the repeat'")
		assert.NoError(t, err)
	})
	s.link.meddle.Store(new(func(path string, status int) {
		if strings.HasSuffix(path, "/claim") && status == http.StatusOK {
			replaceToken()
		}
	}))
	s.start()
	task := s.file(api.NewItem{})

	assert.Contains(t, s.ends(task, 1, api.StateReleased).Cause, "the session's token")
	s.ends(task, 2, api.StateDone)
	assert.Equal(t, "Painted after 1 run.", s.get(task).Result)
}
