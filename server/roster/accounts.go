package roster

import (
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// maxRest bounds a rest, whatever a worker makes of a provider's words.
const maxRest = 32 * 24 * time.Hour

// Rests lists those of a worker's accounts that are resting.
func (r Roster) Rests(w Worker) []api.Rest {
	rests := []api.Rest{}
	for _, account := range w.Status.Accounts {
		if hold := r.Hold(Rest, Pair(account.Runtime, account.ID)); hold != nil {
			rests = append(rests, api.Rest{Runtime: account.Runtime, Account: account.ID, Until: hold.Until.UTC(), Message: hold.Detail})
		}
	}
	return rests
}

// RestUntil gives the end of an account's rest, by its own worker's word or another's. It is zero if there is none.
func (r Roster) RestUntil(account api.ModelLogin) time.Time {
	if hold := r.Hold(Rest, Pair(account.Runtime, account.ID)); hold != nil && hold.Until.After(account.RestUntil) {
		return hold.Until.UTC()
	}
	if account.RestUntil.After(r.Now) {
		return account.RestUntil
	}
	return time.Time{}
}

// RestHold makes the hold for a rest that a worker reports. There is none if
// the time has passed, or the account is not one of that worker's.
func (r Roster) RestHold(status api.WorkerStatus, rest api.Rest) (Hold, bool) {
	until := rest.Until
	if latest := r.Now.Add(maxRest); until.After(latest) {
		until = latest
	}
	its := slices.ContainsFunc(status.Accounts, func(a api.ModelLogin) bool { return a.Runtime == rest.Runtime && a.ID == rest.Account })
	return Hold{Kind: Rest, Subject: Pair(rest.Runtime, rest.Account), Until: &until, Detail: Words(rest.Message)}, its && until.After(r.Now)
}

// accounts says why a worker has no account with which to run a project's task.
func (r Roster) accounts(w Worker, runtime, project string) *Obstacle {
	var nearest *Obstacle
	for _, account := range w.Status.Accounts {
		if account.Runtime != runtime {
			continue
		}
		switch until := r.RestUntil(account); {
		case account.Projects != nil && !slices.Contains(account.Projects, project):
			nearest = nearer(nearest, noAccount(runtime, project))
		case account.SignedOut:
			nearest = nearer(nearest, signedOut(runtime))
		case !until.IsZero():
			nearest = nearer(nearest, resting(runtime, until, r.Now))
		case account.Reserved:
			nearest = nearer(nearest, reserved(runtime))
		default:
			return nil
		}
	}
	return nearest
}
