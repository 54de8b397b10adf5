package spool

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func newEntry(t *testing.T, dir string) *Entry {
	t.Helper()
	entry, err := Create(dir, "shed", "../odd id")
	require.NoError(t, err)
	return entry
}

// batches reads the log as SendLog would.
func batches(t *testing.T, entry *Entry) (all []string) {
	t.Helper()
	for {
		lines, size, err := entry.unsent()
		require.NoError(t, err)
		if len(lines) == 0 {
			return all
		}
		require.LessOrEqual(t, len(lines), api.MaxLogLines)
		all, entry.sentBytes = append(all, lines...), entry.sentBytes+size
	}
}

func TestLeftoversHoldTheFinishAndTheWholeLines(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	entry, finish := newEntry(t, dir), &api.Finish{Outcome: api.StateDone, Output: "Done.", Retake: true}
	entry.Log("one\ntwo")
	_, err := entry.log.file.WriteString("torn by a cra")
	require.NoError(t, err)
	require.NoError(t, entry.Close(finish))

	leftovers, err := Leftovers(dir)

	require.NoError(t, err)
	require.Len(t, leftovers, 1)
	assert.Equal(t, "../odd id", leftovers[0].Session)
	assert.Equal(t, finish, leftovers[0].finish)
	assert.Equal(t, []string{"one", "two"}, batches(t, leftovers[0]))
}

func TestLinesArePlainText(t *testing.T) {
	t.Parallel()
	entry := newEntry(t, t.TempDir())
	entry.Log("\x1b[31mred\x1b[0m\r\n\x1b]0;title\aa\tb\bc\n\x00\xff\n" + strings.Repeat("\xffx", api.MaxLogLine))
	require.NoError(t, entry.Close(nil))

	lines := batches(t, entry)

	require.Len(t, lines, 4)
	assert.Equal(t, []string{"red", "a\tb c", "\uFFFD\uFFFD"}, lines[:3])
	assert.LessOrEqual(t, len(lines[3]), api.MaxLogLine)
	assert.True(t, strings.HasSuffix(lines[3], "clipped]"))
}

func TestLongLogKeepsItsStartAndItsEnd(t *testing.T) {
	t.Parallel()
	entry := newEntry(t, t.TempDir())
	const total = maxLogLines + 5000
	for i := range total {
		entry.Log(strconv.Itoa(i))
	}
	require.NoError(t, entry.Close(nil))

	lines := batches(t, entry)

	require.Len(t, lines, maxLogLines+2+tailLines)
	assert.Equal(t, []string{"[… 4900 lines left out]", strconv.Itoa(total - tailLines)}, lines[maxLogLines+1:][:2])
	assert.Equal(t, strconv.Itoa(total-1), lines[len(lines)-1])
}

func TestWideLogIsBoundedOnDisk(t *testing.T) {
	t.Parallel()
	entry, line := newEntry(t, t.TempDir()), strings.Repeat("x", api.MaxLogLine)
	for range 1000 {
		entry.Log(line)
	}
	require.NoError(t, entry.Close(nil))

	info, err := os.Stat(entry.path(logFile))

	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(maxLogBytes+(tailLines+2)*api.MaxLogLine))
}
