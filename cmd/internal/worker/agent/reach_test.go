package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
)

func TestReachFollowsLinks(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	work := filepath.Dir(write(t, data+"/work/README.md", ""))
	write(t, data+"/private/token", "")
	require.NoError(t, os.Symlink(data+"/private", work+"/link"))
	require.NoError(t, os.Symlink(data+"/private/missing", work+"/dangling"))
	reach, err := agent.Job{Checkout: checkout.Checkout{Dir: work}, StateDir: data + "/state", Hidden: []string{data}}.Reach()
	require.NoError(t, err)

	assert.True(t, reach.Writes(work+"/README.md", work+"/new/file"))
	assert.False(t, reach.Writes(), "an edit that names no file")
	assert.False(t, reach.Reads(work+"/README.md", work+"/link/token"))
	for _, path := range []string{"/link/token", "/link/new", "/link/../private", "/dangling", "/new/../../private", "/.git", "/app/.agent/settings", "shop/file"} {
		assert.False(t, reach.Writes(work+path), path)
	}
	assert.True(t, reach.Hides(work+"/link/token"))
	assert.False(t, reach.Hides(work+"/README.md"))
}
