package when_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/when"
)

func TestADailyTimeComesOnceEachLocalDayAsTheClocksChange(t *testing.T) {
	t.Parallel()
	for _, clock := range []string{"01:30", "02:30"} {
		daily, err := when.ReadDaily(clock, "America/New_York")
		require.NoError(t, err)
		at := time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
		for day := 1; day <= 365; day++ {
			at = daily.Next(at)
			assert.Equal(t, day, at.YearDay(), clock)
		}
	}
}
