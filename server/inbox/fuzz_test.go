package inbox

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzACursorHasOneSpelling(f *testing.F) {
	f.Add("10000000002.1f", int64(donePlace), int64(-1))
	f.Add("+1.0x1 ", int64(0), int64(0))
	f.Fuzz(func(t *testing.T, cursor string, place, entered int64) {
		if p, err := parsePosition(cursor); err == nil && cursor != "" {
			require.Equal(t, cursor, p.String())
		}
		p, err := parsePosition(position{place, entered}.String())
		require.NoError(t, err)
		require.Equal(t, position{place, entered}, p)
	})
}
