package agent

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// maxQuote bounds the words of an agent's that a failure quotes.
const maxQuote = 1000

// Failure is how a turn failed, as far as the agent said.
type Failure struct {
	Reason Reason    // zero unless it gave one as data
	Resets time.Time // likewise
	Status int       // the provider's HTTP status, if known
	Words  string
}

// Explain turns a failure of the agent called title into an error. What the data
// doesn't say is read from the words. signIn is the remedy for a refused login.
func (f Failure) Explain(title, signIn string) error {
	words := api.Clip(strings.TrimSpace(f.Words), maxQuote)
	refusal := &Refusal{Reason: cmp.Or(f.Reason, reasonIn(words), reasonFor(f.Status)), Words: words}
	switch refusal.Reason {
	case UsageLimit:
		refusal.Resets = cmp.Or(f.Resets, resetIn(words, time.Now()))
		refusal.Remedy = title + "'s account has reached its usage limit. The task goes on with another account, or after the reset."
	case SignedOut:
		refusal.Remedy = title + " is not signed in on the worker, or its login was refused. " + signIn
		if Unpaid(words) {
			refusal.Remedy = title + "'s account is out of credit. Add some with the provider, or sign in to another account."
		}
	case Passing:
		refusal.Remedy = title + " couldn't get an answer from its provider. That usually passes, so try again."
	default:
		return fmt.Errorf("%s gave up: %s", title, words)
	}
	return refusal
}

// Explain is Failure.Explain for the job's account.
func (c CLI) Explain(job Job, f Failure) error {
	remedy := fmt.Sprintf("Run `%s` as the worker's user", c.SignIn(job.Account))
	if job.Account == "" {
		remedy += fmt.Sprintf(", or set a key and start the worker with `--pass-env %s`", c.KeyVariables[0])
	}
	return f.Explain(c.Title, remedy+".")
}

var (
	passing = regexp.MustCompile(`(?i)not your usage limit|temporarily limiting|overloaded|unable to connect|connection (error|refused|dropped|lost)|stream disconnected|request timed out`)
	limited = regexp.MustCompile(`(?i)(hit|reached) your [\w -]*limit|usage limit reached|exhausted your (daily quota|capacity)`)
	unpaid  = regexp.MustCompile(`(?i)credit balance is too low|quota exceeded\. check your plan|out of credits`)
	refused = regexp.MustCompile(`(?i)session expired|could not be refreshed|has disabled \w+ subscription|not logged in|(log|sign) in again|(invalid|incorrect) api key|api key not valid`)
)

// Unpaid reports whether the words say that an account is out of credit.
func Unpaid(words string) bool { return unpaid.MatchString(words) }

func reasonIn(words string) Reason {
	switch {
	case passing.MatchString(words):
		return Passing
	case limited.MatchString(words):
		return UsageLimit
	case Unpaid(words), refused.MatchString(words):
		return SignedOut
	default:
		return 0
	}
}

// reasonFor gives the reason that an HTTP status stands for, if any. A 429 alone
// is no usage limit: providers also use it to slow a client down.
func reasonFor(status int) Reason {
	switch {
	case status == http.StatusUnauthorized:
		return SignedOut
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return Passing
	default:
		return 0
	}
}

// NoTools is the error for an agent that can't reach Intray's tools.
func NoTools(title string) error {
	return fmt.Errorf("%s couldn't connect to Intray's tools. Check that the worker's --url can be reached from it, without a proxy in the way", title)
}
