package roster

import (
	"github.com/dustin/go-humanize"

	"github.com/intray/intray/server/api"
)

// DefaultCaps are far above a day's honest work, and far below a runaway's.
func DefaultCaps() api.Caps {
	return api.Caps{
		Task: api.Amounts{Minutes: 480, Sessions: 50, Tokens: 20_000_000, Cost: 100},
		Day:  api.Amounts{Minutes: 30_000, Sessions: 50_000, Tokens: 500_000_000, Cost: 2000},
	}
}

// Measure is a thing that is capped.
type Measure string

// The measures.
const (
	Minutes Measure = "minutes"
	Tokens  Measure = "tokens"
	Cost    Measure = "cost"
	// Sessions differs from the rest: a session that is running may finish, even if it is the last allowed.
	Sessions Measure = "sessions"
)

// Reached names a cap that has been reached, and words it, such as "50 sessions".
// It names Sessions only if there is no other, and nothing if there is none.
func Reached(caps, used api.Amounts) (Measure, string) {
	switch {
	case caps.Tokens > 0 && used.Tokens >= caps.Tokens:
		return Tokens, count(float64(caps.Tokens), "token")
	case caps.Cost > 0 && used.Cost >= caps.Cost:
		return Cost, "$" + humanize.Commaf(caps.Cost)
	case caps.Minutes > 0 && used.Minutes >= caps.Minutes:
		return Minutes, count(caps.Minutes, "minute")
	case caps.Sessions > 0 && used.Sessions >= caps.Sessions:
		return Sessions, count(float64(caps.Sessions), "session")
	}
	return "", ""
}

// Capped gives the hold of the daily cap that has been reached, or the zero Hold.
func (r Roster) Capped() Hold {
	for _, hold := range r.Holds {
		if hold.Kind == DayCap && r.inForce(hold) {
			return hold
		}
	}
	return Hold{}
}

func count(n float64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Commaf(n) + " " + noun
}
