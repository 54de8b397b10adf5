package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/search"
	"github.com/intray/intray/server/settings"
)

// Advice is worked out after the write is durable, so a failed read here costs the advice and not the reply.

// wanted leaves out the advice that the workspace has switched off.
func (s *Service) wanted(ctx context.Context, who auth.Principal, advice []api.Advice) []api.Advice {
	if len(advice) == 0 {
		return advice
	}
	workspace, _ := settings.Read(ctx, s.Pool, who.WorkspaceID)
	return slices.DeleteFunc(advice, func(a api.Advice) bool { return slices.Contains(workspace.AdviceOff, a.Rule) })
}

// similar names an open ask whose title shares most of its words with a new one's.
func (s *Service) similar(ctx context.Context, who auth.Principal, ask api.Row) []api.Advice {
	if ask.Kind != api.KindQuestion {
		return nil // each review is of its own work
	}
	open, _ := inboxdb.New(s.Pool).AskTitles(ctx, who.WorkspaceID)
	for _, other := range open {
		if other.ID != ask.ID && search.Likeness(ask.Title, other.Title) >= 0.6 {
			return []api.Advice{{Rule: "similar", Message: fmt.Sprintf(
				"This resembles the open ask %s, “%s”. If it is the same decision, withdraw yours by setting it done.", other.ID, other.Title)}}
		}
	}
	return nil
}
