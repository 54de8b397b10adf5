package when_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/when"
)

// A Friday at 15:00 in New York, two days before its clocks go forward.
var now = time.Date(2027, 3, 12, 20, 0, 0, 0, time.UTC)

func TestTimesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"2h": "Mar 12 17:00", " In 2 Hours ": "Mar 12 17:00", "90m": "Mar 12 16:30", "1h30m": "Mar 12 16:30", "1 day 2 hrs": "Mar 13 17:00",
		"3d": "Mar 15 15:00", "48h": "Mar 14 16:00", "2w": "Mar 26 15:00",
		"tomorrow": "Mar 13 09:00", "tomorrow 9": "Mar 13 09:00", "Tomorrow at 2:30 pm": "Mar 13 14:30", "tomorrow noon": "Mar 13 12:00",
		"tonight": "Mar 12 18:00", "tonight 8": "Mar 12 20:00", "today 17": "Mar 12 17:00", "tomorrow 12am": "Mar 13 00:00",
		"mon": "Mar 15 09:00", "on tues 14": "Mar 16 14:00", "friday": "Mar 19 09:00", "next week": "Mar 15 09:00",
		"5pm": "Mar 12 17:00", "9am": "Mar 13 09:00", "14:59": "Mar 13 14:59",
		"apr 5": "Apr 5 09:00", "5 April, 8:15": "Apr 5 08:15", "mar 12 18": "Mar 12 18:00", "2027-04-01 7pm": "Apr 1 19:00",
	} {
		at, err := when.Read(text, "America/New_York", now)
		require.NoError(t, err, text)
		assert.Equal(t, want, at.Format("Jan 2 15:04"), text)
	}
}

func TestWhatCannotBeReadForCertainIsRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "soon", "9", "3/4", "next mon", "2 months", "2mo", "1.5h", "0h", "today 9", "2020-01-01", "feb 30",
		"tomorrow 25", "tomorrow 13pm", "mon 9:75", "sun 2:30", "2h later", "mo", "\x00\n",
	} {
		_, err := when.Read(text, "America/New_York", now)
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err), text)
	}
	_, err := when.Read("2h", "../../etc/passwd", now)
	assert.ErrorContains(t, err, "not a time zone")
}
