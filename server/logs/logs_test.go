package logs_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/logs"
)

func TestALastingTroubleIsSaidOnceAMinute(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	handler, start := logs.New(&out, logs.Text, slog.LevelInfo).Handler(), time.Now()
	warn := func(after time.Duration, cause string) {
		line := slog.NewRecord(start.Add(after), slog.LevelWarn, "Trouble", 0)
		line.Add("error", cause)
		require.NoError(t, handler.Handle(t.Context(), line))
	}
	for second := range 61 {
		warn(time.Duration(second)*time.Second, "down")
	}
	warn(time.Minute, "other")
	assert.Regexp(t, `^.*error=down\n.*error=down repeats=59\n.*error=other\n$`, out.String())
}
