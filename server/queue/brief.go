package queue

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/brief"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
)

// Brief gives a session its brief as it stands now. With deliver, that includes
// the answers which have come since its claim, and they count as delivered.
func (s *Service) Brief(ctx context.Context, who auth.Principal, deliver bool) (string, error) {
	if who.Kind != auth.KindSession {
		return "", api.Forbidden("Only a session has a brief.")
	}
	session := parseSession(who.ID)
	task, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[*item.Item]{
		Items:      []string{session.task},
		Repeatable: true,
		Decide: func(b *ledger.Batch) (*item.Item, error) {
			err := b.Deliver(session.actor(b.Items[session.task]), func(string) bool { return deliver })
			return b.Items[session.task], err
		},
	})
	if err != nil {
		return "", err
	}
	text, _, err := s.brief(ctx, who, task)
	return text, err
}

func (s *Service) brief(ctx context.Context, who auth.Principal, task *item.Item) (string, *api.Project, error) {
	var home *api.Project
	if slug := task.Briefed().Project; slug != "" {
		found, err := project.Get(ctx, s.Pool, who.WorkspaceID, slug)
		if err != nil {
			return "", nil, err
		}
		home = &found
	}
	if task.Merge != nil {
		return "", home, nil
	}
	text, err := brief.Write(ctx, s.Pool, who.WorkspaceID, task, home)
	return text, home, err
}
