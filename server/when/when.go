// Package when reads times as people type them. What it can't read for certain, it refuses.
package when

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a small container has no zones of its own

	"github.com/intray/intray/server/api"
)

// The hours that a day, and tonight, mean with no time given.
const (
	morning = 9
	evening = 18
)

const lastYear = 9999 // that JSON can write

var (
	span    = regexp.MustCompile(`^(\d{1,4}) ?(minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?|w)(?: |$|\b)?`)
	dayTime = regexp.MustCompile(`^(.*?)(?:(?:^| )(?:at )?(?:(noon)|(\d{1,2})(?::(\d\d))? ?(am|pm)?))?$`)
)

// Zone finds an IANA time zone, or refuses its name.
func Zone(name string) (*time.Location, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, api.Invalid("%.60q is not a time zone. Use a name such as Europe/Paris.", name)
	}
	return location, nil
}

// Read gives the moment after now that text names, in an IANA time zone.
func Read(text, zone string, now time.Time) (time.Time, error) {
	location, err := Zone(zone)
	if err != nil {
		return time.Time{}, err
	}
	now, words := now.In(location), api.OneLine(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	at, ok := afterSpan(strings.TrimPrefix(words, "in "), now)
	if !ok {
		at, ok = onDay(words, now)
	}
	switch {
	case !ok:
		return time.Time{}, api.Invalid("%.60q is not a time that Intray can be sure of. Try 2h, tomorrow 9, mon 14:30 or 2027-03-01.", text)
	case !at.After(now):
		return time.Time{}, api.Invalid("%.60q has passed. Give a time to come.", text)
	case at.Year() >= lastYear:
		return time.Time{}, api.Invalid("%.60q is too far off. Give a time before the year %d.", text, lastYear)
	}
	return at, nil
}

// afterSpan reads lengths of time, such as 2h or 1 day 6 hours. Days and weeks keep the time of day.
func afterSpan(words string, at time.Time) (time.Time, bool) {
	for first := true; first || words != ""; first = false {
		match := span.FindStringSubmatch(words)
		if match == nil {
			return at, false
		}
		words = words[len(match[0]):]
		switch n, _ := strconv.Atoi(match[1]); match[2][0] {
		case 'm':
			at = at.Add(time.Duration(n) * time.Minute)
		case 'h':
			at = at.Add(time.Duration(n) * time.Hour)
		case 'd':
			at = at.AddDate(0, 0, n)
		default:
			at = at.AddDate(0, 0, 7*n)
		}
	}
	return at, true
}

// onDay reads a day, a time of day, or both.
func onDay(words string, now time.Time) (time.Time, bool) {
	if day, ok := dayNamed(words, now); ok { // alone, since the 5 of "jan 5" is no hour
		if words == "tonight" {
			return clock(day, evening, 0)
		}
		return clock(day, morning, 0)
	}
	match := dayTime.FindStringSubmatch(words)
	dayWords, noon, minutes, half := match[1], match[2], match[4], match[5]
	hour, err := strconv.Atoi(match[3])
	minute, _ := strconv.Atoi(minutes)
	switch {
	case noon != "":
		hour = 12
	case err != nil, half != "" && (hour < 1 || hour > 12), dayWords == "" && minutes == "" && half == "":
		return now, false // a number alone may be an hour, a day or a span
	case half == "am":
		hour %= 12
	case half == "pm", dayWords == "tonight" && hour < 12:
		hour = hour%12 + 12
	}
	day, ok := dayNamed(dayWords, now)
	if dayWords == "" { // the next time that the clock says so
		if day, ok = now, true; hour*60+minute <= now.Hour()*60+now.Minute() {
			day = now.AddDate(0, 0, 1)
		}
	}
	at, exists := clock(day, hour, minute)
	return at, ok && exists
}

// clock reports false for a time that the day lacks, as when the clocks go forward.
func clock(day time.Time, hour, minute int) (time.Time, bool) {
	at := time.Date(day.Year(), day.Month(), day.Day(), hour, minute, 0, 0, day.Location())
	return at, at.Hour() == hour && at.Minute() == minute
}

// dayNamed gives some time on the day that words name. A weekday or a date with no year is the next such.
func dayNamed(words string, now time.Time) (time.Time, bool) {
	switch words = strings.TrimPrefix(words, "on "); words {
	case "today", "tonight":
		return now, true
	case "tomorrow":
		return now.AddDate(0, 0, 1), true
	case "next week":
		words = "monday"
	}
	if day, err := time.ParseInLocation(time.DateOnly, words, now.Location()); err == nil {
		return day, true
	}
	for ahead := 1; ahead <= 366; ahead++ {
		day := time.Date(now.Year(), now.Month(), now.Day()+ahead, 12, 0, 0, 0, now.Location())
		if len(words) >= 3 && strings.HasPrefix(strings.ToLower(day.Weekday().String()), words) {
			return day, true
		}
		day = day.AddDate(0, 0, -1) // today's date means today
		for _, layout := range []string{"Jan 2", "January 2", "2 Jan", "2 January"} {
			if strings.EqualFold(day.Format(layout), words) {
				return day, true
			}
		}
	}
	return now, false
}
