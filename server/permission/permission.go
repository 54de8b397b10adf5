// Package permission carries an agent's permission prompts to people and their
// verdicts back, and keeps the standing permissions.
package permission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/permissiondb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// Service is the permission feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Hub    *stream.Hub
}

// Ask gives a worker the verdict on an action of its session's agent. Unless a
// standing permission covers it, it sees that a row asks people, and can wait for them.
func (s *Service) Ask(ctx context.Context, who auth.Principal, session string, in api.PermissionRequest) (api.Decision, error) {
	action := in.Permission
	if err := cmp.Or(access.Check(who, access.Work), item.CheckText("action", new(action.Action))); err != nil {
		return api.Decision{}, err
	}
	taskID, epoch := item.SplitSessionID(session)
	var (
		decision  api.Decision
		held      time.Duration
		standings []permissiondb.StandingListRow
	)
	ask := ledger.Command[api.Decision]{
		Items:      []string{taskID},
		Size:       len(action.Action),
		Repeatable: true,
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			standings, err = permissiondb.New(b.DB).StandingList(ctx, b.WorkspaceID)
			return err
		},
		Decide: func(b *ledger.Batch) (reply api.Decision, err error) {
			task := b.Items[taskID]
			if err := holds(who, task, session, epoch); err != nil {
				return reply, err
			}
			if covered(standings, who, task, action) {
				return api.Decision{Verdict: api.VerdictAllow}, nil
			}
			reply, held, err = b.Permit(api.Actor{Kind: api.ActorSession, ID: session, Name: task.Session.Runtime}, action)
			return reply, err
		},
	}
	err := s.Hub.Await(ctx, who, taskID, time.Duration(in.Wait)*time.Second, func(ctx context.Context) (bool, time.Duration, error) {
		var err error
		if decision, err = ledger.Do(ctx, s.Ledger, who, ask); err != nil {
			return false, 0, err
		}
		return decision.Verdict != api.VerdictPending, held, nil
	})
	return decision, err
}

func holds(worker auth.Principal, task *item.Item, session string, epoch int) error {
	switch {
	case task == nil || epoch > task.Epoch:
		return api.NotFound("session", session)
	case !task.Running(epoch):
		return api.Conflict("This session is over and can ask for nothing. End its agent.")
	case task.Session.Worker != worker.ID:
		return api.Forbidden("Another worker claimed this session. A worker asks only for its own.")
	}
	return nil
}

// covered reports whether a standing permission allows the action. An admin's
// word counts on the team's machines and on their own, never on somebody else's.
func covered(standings []permissiondb.StandingListRow, worker auth.Principal, task *item.Item, action api.Permission) bool {
	// A verdict that is waiting must be collected, and a plan only reads.
	return task.Decisions == nil && !task.Session.Plan && slices.ContainsFunc(standings, func(s permissiondb.StandingListRow) bool {
		return s.Due && s.Project == task.Briefed().Project && (worker.Shared || s.PersonID == worker.PersonID) && item.Covers(s.Prefix, action)
	})
}

// MayAnswer refuses an answer that a row's guard rules out, and a pick that would
// grant a standing permission, unless it is an admin's.
func MayAnswer(who auth.Principal, asked *item.Item, in api.NewAnswer) error {
	switch {
	case asked == nil:
		return nil
	case asked.Request != nil && in.Option == item.OptionAlways:
		return access.Check(who, access.Manage)
	}
	return mayPass(who, asked.Guard)
}

// Record puts an approval in the audit log, and stores the standing permission
// that it grants, if any. It takes the item as it was asked.
func Record(b *ledger.Batch, who auth.Principal, asked *item.Item, answer api.Answer) {
	action := asked.Approval()
	if action == "" || answer.Option == 0 && asked.Request == nil {
		return
	}
	// Only the server's own words are logged, so that redaction has nothing to find here.
	verdict := "Deny, with a note"
	if answer.Option != 0 {
		verdict = asked.Row().Offer.Options[answer.Option-1].Text
	}
	b.Effect(func(ctx context.Context) error {
		return audit.Record(ctx, b.DB, who, action+".answer", fmt.Sprintf("%s: %s", asked.ID, verdict))
	})
	if asked.Request != nil && answer.Option == item.OptionAlways {
		b.Effect(func(ctx context.Context) error {
			return permissiondb.New(b.DB).StandingInsert(ctx, permissiondb.StandingInsertParams{
				WorkspaceID: b.WorkspaceID, ID: answer.ID, Project: asked.Project, Prefix: asked.Request.Prefix, PersonID: who.PersonID,
			})
		})
	}
}
