package worker

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// askWait is the seconds that one call waits for a decision.
const askWait = 30

func permits() []Permit { return []Permit{PermitAsk, PermitSandbox, PermitAll} }

// narrowed applies a project's permit, which never widens the worker's. One
// that this worker doesn't know counts as the narrowest.
func narrowed(own Permit, project string) Permit {
	if project == "" {
		return own
	}
	return permits()[max(0, min(slices.Index(permits(), own), slices.Index(permits(), Permit(project))))]
}

// ask implements agent.Job.Ask. If nobody decides in time, it parks the session.
func (s *session) ask(ctx context.Context, action api.Permission) (api.Decision, error) {
	action.Tool, action.Action = s.mask.Text(action.Tool), s.mask.Text(action.Action)
	defer s.pulse.hold()()
	defer time.AfterFunc(s.ParkAfter, func() { s.end(errParked) }).Stop()
	for {
		began := time.Now()
		var decision api.Decision
		err := s.insist(ctx, "ask for a permission", func() (err error) {
			decision, err = s.server.Permit(ctx, s.claim.ID, api.PermissionRequest{Permission: action, Wait: askWait})
			return untilRetaken(http.StatusConflict, err)
		})
		if err != nil {
			return api.Decision{Verdict: api.VerdictDeny}, err
		}
		if decision.Verdict != api.VerdictPending {
			return decision, nil
		}
		sleep(ctx, claimPace-time.Since(began))
	}
}
