package worker

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTaskNamesAreSafeInPathsAndBranches(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "k3v7q2", TaskName("k3v7q2"))
	names := map[string]bool{}
	ids := []string{"", "..", "../up", "a/b", "-flag", "a.lock", "K3V7Q2", "line\n"}
	for _, id := range ids {
		assert.Regexp(t, `^_[0-9a-f]{24}$`, TaskName(id))
		names[TaskName(id)] = true
	}
	assert.Len(t, names, len(ids))
}
