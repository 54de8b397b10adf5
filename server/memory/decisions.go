package memory

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/memorydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const (
	decisionText  = 1000 // characters that a list has of an answer
	decisionWords = 1000
	indexedText   = 8000 // bytes of an answer, and of its question
	// Common words fill a page from this many of the latest decisions. For rare ones the index is quicker.
	latestWindow = 1000
)

// Record indexes the answer that a batch has just taken, if it is a decision.
// asked is the item as the person saw it.
func Record(b *ledger.Batch, asked *item.Item, answer api.Answer) {
	if !decides(asked, answer) {
		return
	}
	row := memorydb.DecisionInsertParams{
		WorkspaceID: b.WorkspaceID, Seq: b.Seq, AnswerID: answer.ID, Project: asked.Project, Title: asked.Title, Summary: asked.Summary,
	}
	question := asked.Summary
	if asked.IsAsk() {
		question = asked.Body
	}
	row.Words = decisionWordsOf(row.Title, answer.Text, question)
	b.Effect(func(ctx context.Context) error { return memorydb.New(b.DB).DecisionInsert(ctx, row) })
}

// decides leaves out what the server itself asks: permissions, approvals, consent, retries and notices.
func decides(asked *item.Item, answer api.Answer) bool {
	if asked.Approval() != "" || asked.Guard != nil {
		return false
	}
	if asked.IsAsk() {
		return true
	}
	// Merging or closing a task settles no question, and would crowd those that are out of the brief.
	return answer.Option != 0 && asked.Offer.Author != "" && asked.Offer.Options[answer.Option-1].Action == api.ActionReply
}

func decisionWordsOf(title, answer, question string) string {
	start := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), indexedText)], "") }
	return wordsOf(decisionWords, title, start(answer), start(question))
}

// Decisions lists the decisions that stand and have all of a query's words.
func (s *Service) Decisions(ctx context.Context, who auth.Principal, in api.MemoryQuery) (api.TeamDecisions, error) {
	page := api.TeamDecisions{Decisions: []api.TeamDecision{}}
	q, err := parse(in)
	if err := cmp.Or(access.Check(who, access.Read), err); err != nil || q.void {
		return page, err
	}
	rows, err := s.findDecisions(ctx, who.WorkspaceID, in.Project, q)
	if err != nil {
		return page, fmt.Errorf("list the decisions: %w", err)
	}
	if len(rows) > q.limit {
		rows, page.Next = rows[:q.limit], strconv.FormatInt(rows[q.limit-1].Seq, 10)
	}
	for _, r := range rows {
		page.Decisions = append(page.Decisions, api.TeamDecision{
			ID: r.ID, Item: r.ItemID, Project: r.Project, Title: r.Title, Summary: r.Summary, Text: r.Text, Option: r.Option, By: r.ByName, At: r.At,
		})
	}
	return page, nil
}

// findDecisions gives one more than the query's limit, if there are more.
func (s *Service) findDecisions(ctx context.Context, workspaceID, project string, q query) ([]memorydb.DecisionsLatestRow, error) {
	latest := memorydb.DecisionsLatestParams{
		WorkspaceID: workspaceID, Project: project, Patterns: q.patterns(),
		Before: cmp.Or(q.cursor, math.MaxInt64), Clip: decisionText, Most: q.limit + 1, Window: latestWindow,
	}
	if q.terms == nil {
		latest.Window = math.MaxInt64
	}
	rows, err := memorydb.New(s.Pool).DecisionsLatest(ctx, latest)
	if err != nil || q.terms == nil || len(rows) == latest.Most {
		return rows, err
	}
	var lexemes []string
	for _, term := range q.terms {
		lexemes = append(lexemes, "'"+workspaceID[:5]+term+"':*") // as decision_lexemes marks them
	}
	indexed, err := memorydb.New(s.Pool).DecisionsIndexed(ctx, memorydb.DecisionsIndexedParams{
		WorkspaceID: workspaceID, Project: project, Lexemes: strings.Join(lexemes, " & "), Before: latest.Before, Clip: latest.Clip, Most: latest.Most,
	})
	rows = rows[:0]
	for _, row := range indexed {
		rows = append(rows, memorydb.DecisionsLatestRow(row))
	}
	return rows, err
}
