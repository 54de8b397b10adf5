package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func FuzzAScheduleKeepsMovingForward(f *testing.F) {
	for _, when := range []string{"every 6h", "30 2 * * mon-fri", "*/7 * 29 2 *", "@daily", "every 9999w"} {
		f.Add(when, uint16(80))
	}
	f.Fuzz(func(t *testing.T, when string, hours uint16) {
		c, err := readClock(&api.Timing{When: when, Zone: "Australia/Lord_Howe"})
		if err != nil {
			require.Equal(t, 422, api.StatusOf(err))
			return
		}
		times := c.from(c.next(time.Date(2027, 4, 1, int(hours), 0, 0, 0, time.UTC)))
		for i, at := range times[1:] {
			require.GreaterOrEqual(t, at.Sub(times[i]), time.Minute)
		}
	})
}
