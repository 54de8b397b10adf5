package agent

import "time"

// Reason is why a provider refused.
type Reason int

// The reasons.
const (
	UsageLimit Reason = iota + 1 // the account has to rest
	SignedOut                    // the account needs a person: to sign in, or to pay
	Passing                      // a later try may well work
)

// Refusal is an error of the model's provider, for which the task is not to blame.
type Refusal struct { //nolint:errname // named for what it is
	Reason Reason
	Resets time.Time // when a usage limit ends; zero if the provider didn't say
	Words  string    // the provider's own, clipped; untrusted
	Remedy string    // ours: what happened and what to do, in whole sentences
}

func (r *Refusal) Error() string {
	if r.Words == "" {
		return r.Remedy
	}
	return r.Remedy + " The provider said: " + r.Words
}
