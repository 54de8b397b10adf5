package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

// Rows gives items in their list form. A queued one that no worker can take
// says why, and a running one what its agent last did.
func (s *Service) Rows(ctx context.Context, workspaceID string, items []*item.Item) ([]api.Row, error) {
	reasons, err := s.reasons(ctx, workspaceID, items)
	if err != nil {
		return nil, err
	}
	doing, err := s.doing(ctx, workspaceID, items)
	if err != nil {
		return nil, err
	}
	rows := make([]api.Row, len(items))
	for i, it := range items {
		rows[i] = it.Row()
		rows[i].Reason, rows[i].Doing = cmp.Or(reasons[it.ID], rows[i].Reason), doing[it.ID]
	}
	return rows, nil
}

func (s *Service) reasons(ctx context.Context, workspaceID string, items []*item.Item) (map[string]string, error) {
	queued := slices.DeleteFunc(slices.Clone(items), func(it *item.Item) bool { return !it.Queued() || it.Unvetted != nil })
	if len(queued) == 0 {
		return nil, nil
	}
	fleet, err := s.Rosters.Get(ctx, s.Pool, workspaceID)
	if err != nil {
		return nil, err
	}
	projects := map[string]api.Project{}
	if slices.ContainsFunc(fleet.Workers, fleet.Online) {
		rows, err := project.Setups(ctx, s.Pool, workspaceID)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			projects[row.Slug] = row
		}
	}
	reasons := map[string]string{}
	for _, task := range queued {
		home := projects[task.Project]
		home.Slug = task.Project // also when no worker is online, and the projects weren't read
		need := roster.NeedOf(task, home)
		if obstacle := fleet.Obstacle(need); obstacle != nil {
			reasons[task.ID] = obstacle.Reason()
		} else if holder, held := fleet.Holder(need); held && fleet.Now.Sub(task.Session.Since) < roster.FollowUpWait {
			reasons[task.ID] = "Waiting for " + holder.Name + ", which holds its conversation."
		}
	}
	return reasons, nil
}

func (s *Service) doing(ctx context.Context, workspaceID string, items []*item.Item) (map[string]string, error) {
	var tasks []string
	var epochs []int
	for _, it := range items {
		if it.Running(it.Epoch) {
			tasks, epochs = append(tasks, it.ID), append(epochs, it.Epoch)
		}
	}
	if tasks == nil {
		return nil, nil
	}
	lines, err := queuedb.New(s.Pool).LogLatest(ctx, tasks, epochs, workspaceID, strings.TrimSpace(api.LogOutput))
	if err != nil {
		return nil, fmt.Errorf("read what agents are doing: %w", err)
	}
	doing := map[string]string{}
	for _, line := range lines {
		doing[line.ItemID] = api.OneLine(strings.TrimPrefix(line.Line, api.LogTool))
	}
	return doing, nil
}
