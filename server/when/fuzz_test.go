package when_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/when"
)

func FuzzATimeIsToComeAndCanBeSent(f *testing.F) {
	for _, text := range []string{"in 1 day 6h", "Mon, 14:30", "tonight 9", "9999-12-31 11pm", "mar 28 at 2:30", strings.Repeat("9999w", 50)} {
		f.Add(text, uint32(1_800_000_000))
	}
	f.Fuzz(func(t *testing.T, text string, seconds uint32) {
		now := time.Unix(int64(seconds), 0)
		at, err := when.Read(text, "America/Santiago", now)
		if err != nil {
			require.Equal(t, 422, api.StatusOf(err))
			return
		}
		require.True(t, at.After(now))
		_, err = at.UTC().MarshalJSON()
		require.NoError(t, err)
		spaced, err := when.Read(" "+strings.ReplaceAll(text, " ", "\t "), "America/Santiago", now)
		require.NoError(t, err)
		require.True(t, at.Equal(spaced))
	})
}
