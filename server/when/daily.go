package when

import (
	"time"

	"github.com/intray/intray/server/api"
)

const clockLayout = "15:04"

// Daily is a time of day in a zone.
type Daily struct {
	hour, minute int
	zone         *time.Location
}

// ReadDaily reads a time such as 09:30 and a zone such as Europe/Paris, or refuses them.
func ReadDaily(clock, zone string) (Daily, error) {
	location, err := Zone(zone)
	if err != nil {
		return Daily{}, err
	}
	at, err := time.Parse(clockLayout, clock)
	if err != nil {
		return Daily{}, api.Invalid("%.20q is not a time of day. Write one such as 09:00 or 17:30.", clock)
	}
	return Daily{at.Hour(), at.Minute(), location}, nil
}

// Padded writes 9:00 as 09:00, which is how it sorts and how a browser's time field can show it.
// It leaves what is no time of day for ReadDaily to refuse.
func Padded(clock string) string {
	if at, err := time.Parse(clockLayout, clock); err == nil {
		return at.Format(clockLayout)
	}
	return clock
}

// Next gives its first occurrence after a moment. There is one each local day, also when the clocks change.
func (d Daily) Next(after time.Time) time.Time {
	year, month, day := after.In(d.zone).Date()
	for ; ; day++ {
		if next := time.Date(year, month, day, d.hour, d.minute, 0, 0, d.zone); next.After(after) {
			return next
		}
	}
}
