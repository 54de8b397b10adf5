package brief

import (
	"context"
	"fmt"
	"strings"

	"github.com/intray/intray/db/briefdb"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/item"
)

// role adds a named agent's instructions: on a sponsor's own machine, those that they agreed to.
func (b *text) role(ctx context.Context, conn briefdb.DBTX, workspaceID string, task *item.Item) error {
	name := task.Briefed().Agent
	role, err := agent.Find(ctx, conn, workspaceID, name)
	if err == nil && task.Session != nil && !task.Session.Shared {
		role, err = agent.AsAgreed(ctx, conn, workspaceID, task.Sponsor, role)
	}
	if role.Instructions != "" {
		fmt.Fprintf(b, "\n## Your instructions, as the agent %s\n", name)
		b.fence(role.Instructions)
	}
	return err
}

// inputs adds what the steps before a workflow's step have passed on.
func (b *text) inputs(ctx context.Context, conn briefdb.DBTX, workspaceID string, task *item.Item) error {
	if task.Flow == nil {
		return nil
	}
	b.WriteString("\nThis task is a step of a workflow. Your result goes to the next steps, so offer no options in it.\n")
	for seen, ids := map[string]bool{}, task.Flow.Inputs; ids != nil; {
		rows, err := briefdb.New(conn).StepResults(ctx, workspaceID, ids)
		if err != nil {
			return fmt.Errorf("read the steps before: %w", err)
		}
		ids = nil
		for _, row := range rows {
			step, err := item.Decode(row.State)
			switch {
			case err != nil:
				return err
			case seen[step.ID]:
			case step.Choice != nil: // a gate also passes on what came before it
				fmt.Fprintf(b, "\n## The pick at the gate %s\n", step.Flow.Name)
				b.fence(strings.TrimSpace(step.Choice.Option + "\n\n" + step.Choice.Text))
				ids = append(ids, step.Flow.Inputs...)
			case row.Result != "":
				fmt.Fprintf(b, "\n## The result of the step %s\n", step.Flow.Name)
				b.fence(row.Result)
			}
			seen[step.ID] = true
		}
	}
	return nil
}
