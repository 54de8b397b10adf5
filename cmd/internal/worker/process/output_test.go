package process_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/process"
)

func TestLinesJoinsWritesAndClipsLongLines(t *testing.T) {
	t.Parallel()
	var got []string
	lines := process.NewLines(5, func(line []byte) { got = append(got, string(line)) })
	for _, part := range []string{"on", "e\n\nfar too", " long\nla", "st"} {
		written, err := io.WriteString(lines, part)
		require.NoError(t, err)
		require.Len(t, part, written)
	}
	require.NoError(t, lines.Close())
	assert.Equal(t, []string{"one", "", "far t", "last"}, got)
}
