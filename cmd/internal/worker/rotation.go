package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// maxPassing is how many of a provider's faults in a row count as passing.
const maxPassing = 5

// pickAccount chooses the session's account, if its runtime has accounts.
func (s *session) pickAccount(ctx context.Context) error {
	if !slices.ContainsFunc(CLIs(), func(cli agent.CLI) bool { return cli.Name == s.claim.Runtime }) {
		return nil
	}
	picked, ok := s.accounts.Pick(s.claim.Runtime, s.server.Workspace, s.claim.Item.Project, s.claim.Rests)
	if !ok {
		return s.decline(ctx, "None of the worker's accounts is free for this task now.")
	}
	if s.account = &picked; picked.Dir() != "" {
		s.entry.Log(fmt.Sprintf("Using the account %s.", cmp.Or(picked.Email, "in "+picked.Dir())))
	}
	return nil
}

func (s *session) measure(quota agent.Quota) {
	if s.account != nil {
		s.accounts.Measure(*s.account, quota)
	}
}

// blameAccount turns a failure that is the account's into a release, so that
// the task carries on with another and uses no attempt.
func (s *session) blameAccount(ctx context.Context, failure error) error {
	refusal, refused := errors.AsType[*agent.Refusal](failure)
	if refused && refusal.Reason == agent.Passing {
		return s.outwait(ctx, refusal)
	}
	_ = os.Remove(s.faultsFile()) // there is seldom one
	if !refused || s.account == nil {
		return failure
	}
	ending := &endingError{api.Finish{Outcome: api.StateReleased, Result: sentence(refusal)}}
	if refusal.Reason == agent.UsageLimit {
		ending.Rest = new(s.accounts.Rest(*s.account, refusal))
	} else {
		s.accounts.SignOut(*s.account, refusal)
	}
	s.reportNow(ctx)
	return ending
}

// outwait gives the task back after a wait that doubles with each fault in a row.
// A fault that doesn't pass becomes a failure, so that a person hears of it.
func (s *session) outwait(ctx context.Context, fault *agent.Refusal) error {
	var faults uint
	agent.ReadJSON(s.faultsFile(), &faults)
	if faults >= maxPassing || agent.WriteJSON(s.faultsFile(), faults+1) != nil {
		return fault
	}
	defer s.pulse.hold()()
	wait := s.LookEvery << faults
	s.note(fmt.Sprintf("The provider has a fault, so the task is tried again in %s.", spoken(wait)), nil)
	sleep(ctx, wait)
	return release(sentence(fault))
}

func (s *session) faultsFile() string { return filepath.Join(s.job.StateDir, "provider-faults") }
