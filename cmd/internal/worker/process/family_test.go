package process

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReusedPidIsNoMember(t *testing.T) {
	t.Parallel()
	stranger := exec.Command("sleep", "300")
	require.NoError(t, stranger.Start())
	now, alive := readEntry(stranger.Process.Pid)
	require.True(t, alive)
	earlier := identity{pid: now.pid, started: now.started - 1}

	earlier.send(syscall.SIGKILL)
	members, err := (&family{mark: 1, known: map[identity]bool{earlier: true}}).signal(syscall.SIGKILL)

	require.NoError(t, err)
	assert.Zero(t, members)
	now.send(syscall.SIGTERM)
	assert.EqualError(t, stranger.Wait(), "signal: terminated")
}
