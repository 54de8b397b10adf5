package agent

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// resetWords matches "resets 6pm (UTC)", "resets Oct 22 at 4pm (Europe/Paris)"
// and "try again at Sep 28th, 2026 1:05 PM".
var resetWords = regexp.MustCompile(`(?i)(?:resets|try again at) ` +
	`(?:([a-z]{3} \d{1,2})(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?` + // day, year
	`(\d{1,2})(:\d\d)? ?([ap]m)` + // hour, minutes, half
	`(?: \(([\w/+-]+)\))?`) // zone

// resetIn reads the end of a usage limit from a message, or gives zero. Without a
// zone it is in now's, and without a day or year it is the next such time.
func resetIn(words string, now time.Time) time.Time {
	match := resetWords.FindStringSubmatch(words)
	if match == nil {
		return time.Time{}
	}
	day, year, clock, zone := match[1], match[2], match[3]+cmp.Or(match[4], ":00")+strings.ToUpper(match[5]), match[6]
	if zone != "" {
		location, err := time.LoadLocation(zone)
		if err != nil {
			return time.Time{}
		}
		now = now.In(location)
	}
	text := cmp.Or(day, now.Format("Jan 2")) + " " + cmp.Or(year, now.Format("2006")) + " " + clock
	reset, err := time.ParseInLocation("Jan 2 2006 3:04PM", text, now.Location())
	switch {
	case err != nil:
		return time.Time{}
	case year != "" || now.Sub(reset) < time.Hour: // messages round the time down
		return reset
	case day == "":
		return reset.AddDate(0, 0, 1)
	default:
		return reset.AddDate(1, 0, 0)
	}
}

// Instant reads seconds since 1970, of which zero stands for unknown.
func Instant(seconds int64) time.Time {
	if seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}
