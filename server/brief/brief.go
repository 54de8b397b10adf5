// Package brief writes what an agent is told: how to work, the answers to act
// on, the task, its thread and what the team knows. A brief is whole by itself,
// so an agent that has lost its conversation can start afresh from it.
package brief

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/db/briefdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/settings"
)

// The thread is context, so it is bounded. The task and new answers are given whole.
const (
	threadEntries = 30
	entryLength   = 4000 // characters
)

// merging follows the workspace's guide, in a project with a repository.
//
//go:embed merging.md
var merging string

// Write gives the brief of a task's running session. The project may be nil.
func Write(ctx context.Context, conn briefdb.DBTX, workspaceID string, task *item.Item, project *api.Project) (string, error) {
	thread, err := load(ctx, conn, workspaceID, task)
	if err != nil {
		return "", err
	}
	known, err := recall(ctx, conn, workspaceID, task)
	if err != nil {
		return "", err
	}
	var b text
	b.WriteString(settings.Guide(known.guide))
	if project != nil && project.Repo != "" {
		b.WriteString(merging)
	}
	wording := task.Briefed()
	fmt.Fprintf(&b, "\n# Your task: %s\n", task.ID)
	b.fence(wording.Title)
	if task.Session != nil && task.Session.Plan {
		b.WriteString("\nPlan first: in this session you can only read. Change nothing, and end with your plan and options. A pick lets you start.\n")
	}
	if task.Behind() {
		b.WriteString("\nThe worker merges the latest base branch into your checkout before you start. Resolve any conflict markers by editing the files, " +
			"which needs no git command. Then test, and offer the merge again.\n")
	}

	if task.Quiet || task.Flow != nil && task.Flow.Quiet {
		fmt.Fprintf(&b, "\nThis run is scheduled. If nothing needs a person's attention, make your whole last message: %s\n", item.NothingToReport)
	}

	// Answers come first: they are the news, and a long brief is read in parts.
	if len(thread.fresh) > 0 {
		b.WriteString("\n## Answers to act on\n")
		for _, id := range thread.fresh {
			b.answer(thread.answers[id])
		}
	}
	if wording.Body != "" {
		b.WriteString("\n## Description\n")
		b.fence(wording.Body)
	}
	if err := cmp.Or(b.inputs(ctx, conn, workspaceID, task), b.role(ctx, conn, workspaceID, task)); err != nil {
		return "", err
	}
	if project != nil && project.Instructions != "" {
		fmt.Fprintf(&b, "\n## Instructions for the project %s\n", project.Slug)
		b.fence(project.Instructions)
	}
	if len(task.Asks) > 0 {
		fmt.Fprintf(&b, "\n## Still unanswered\n\nThis task has asked already, and need not again: %s.\n", strings.Join(task.Asks, ", "))
	}
	b.history(task, thread)
	b.memory(known, thread)
	return b.String(), nil
}

// thread is what has been said on a task.
type thread struct {
	entries []briefdb.ThreadTailRow
	answers map[string]briefdb.AnswerQuoteRow
	fresh   []string // the answers that this session has been given
}

func load(ctx context.Context, conn briefdb.DBTX, workspaceID string, task *item.Item) (t thread, err error) {
	for _, pending := range task.Pending {
		if pending.Epoch == task.Epoch {
			t.fresh = append(t.fresh, pending.Answer)
		}
	}
	if task.Epoch == 1 && t.fresh == nil && task.Note == "" && task.Result == "" {
		return t, nil // nothing has been said
	}
	q := briefdb.New(conn)
	t.entries, err = q.ThreadTail(ctx, briefdb.ThreadTailParams{
		WorkspaceID: workspaceID, ItemID: task.ID, Sponsor: task.Sponsor, Clip: entryLength, Most: threadEntries,
	})
	if err != nil {
		return t, fmt.Errorf("read the thread: %w", err)
	}
	ids := slices.Clone(t.fresh)
	for _, entry := range t.entries {
		ids = append(ids, entry.AnswerID)
	}
	rows, err := q.AnswerQuote(ctx, t.fresh, entryLength, workspaceID, ids)
	if err != nil {
		return t, fmt.Errorf("read the answers: %w", err)
	}
	t.answers = make(map[string]briefdb.AnswerQuoteRow, len(rows))
	for _, row := range rows {
		t.answers[row.ID] = row
	}
	return t, nil
}
