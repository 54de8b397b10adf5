package terminal

import (
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/terminaldb"
	"github.com/intray/intray/server/api"
)

const sweepEvery = 2 * time.Second

// member is a person in a workspace.
type member = terminaldb.TerminalSweepRow

func memberOf(who auth.Principal) member {
	return member{WorkspaceID: who.WorkspaceID, PersonID: who.PersonID}
}

// Any reports, with no query, whether the person may have a session to list. Of
// a first one on another replica it learns at the next sweep, and then tells their pages.
func (s *Service) Any(who auth.Principal) bool {
	_, found := s.observed.Load(memberOf(who))
	return found
}

// announce has the member's open pages read their sessions again.
func (s *Service) announce(ctx context.Context, m member) error {
	s.observed.Store(m, nil)
	return s.Hub.Signal(ctx, m.WorkspaceID, m.PersonID, api.TerminalsEvent, api.Signal{})
}

// Run sweeps until ctx ends.
func (s *Service) Run(ctx context.Context) {
	for tick := time.Tick(sweepEvery); ctx.Err() == nil; {
		if err := s.sweep(ctx); err != nil && ctx.Err() == nil {
			s.Log.Warn("sweep the observed sessions", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-tick:
		}
	}
}

// sweep deletes the expired sessions, and learns who has any.
func (s *Service) sweep(ctx context.Context) error {
	gone := map[any]bool{} // taken first, so that whoever reports meanwhile stays
	for m := range s.observed.Range {
		gone[m] = true
	}
	members, err := terminaldb.New(s.Pool).TerminalSweep(ctx)
	if err != nil {
		return fmt.Errorf("delete the expired: %w", err)
	}
	for _, m := range members {
		if gone[m] {
			delete(gone, m)
		} else if err := s.announce(ctx, m); err != nil {
			return err
		}
	}
	for m := range gone {
		s.observed.Delete(m)
	}
	return nil
}
