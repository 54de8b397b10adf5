package inbox

import (
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/db/ledgerdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Answers gives an item's answers, oldest first, and can wait for one. An agent
// sees none that was withdrawn, and none from the first that is still held.
func (s *Service) Answers(ctx context.Context, who auth.Principal, id string, q api.AnswerQuery) (api.Answers, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Answers{}, err
	}
	after, err := s.answerSeq(ctx, who, id, q.After)
	if err != nil {
		return api.Answers{}, err
	}
	var (
		it  *item.Item
		ids []string
	)
	err = s.Hub.Await(ctx, who, id, time.Duration(q.Wait)*time.Second, func(ctx context.Context) (done bool, held time.Duration, err error) {
		var now time.Time
		if it, now, err = ledger.State(ctx, s.Pool, who.WorkspaceID, id); err == nil {
			ids, held, err = s.visibleAnswers(ctx, who, id, after, now)
		}
		return ids != nil, held, err
	})
	if err != nil {
		return api.Answers{}, err
	}
	answers, err := ledger.Answers(ctx, s.Pool, who.WorkspaceID, ids)
	if err != nil {
		return api.Answers{}, err
	}
	reply := api.Answers{Answers: make([]api.Answer, len(answers))}
	for i, answer := range answers {
		reply.Answers[i] = answer.Answer
	}
	// For an outside agent's own ask, being read is delivery.
	if who.Kind == auth.KindAgent && it.IsAsk() && it.Filer == who.ID && ids != nil {
		if err := ledgerdb.New(s.Pool).AnswerMark(ctx, string(api.ReceiptDelivered), who.WorkspaceID, ids); err != nil {
			return api.Answers{}, fmt.Errorf("mark answers delivered: %w", err)
		}
	}
	return reply, nil
}

func (s *Service) answerSeq(ctx context.Context, who auth.Principal, id, answer string) (int64, error) {
	if answer == "" {
		return 0, nil
	}
	seq, err := inboxdb.New(s.Pool).AnswerSeq(ctx, who.WorkspaceID, api.Clean(id), api.Clean(answer))
	if db.Missing(err) {
		return 0, api.NotFound("such item with the answer", answer)
	}
	if err != nil {
		return 0, fmt.Errorf("find an answer: %w", err)
	}
	return seq, nil
}

// visibleAnswers gives a page of answers' ids, and how long the next one is still held.
func (s *Service) visibleAnswers(ctx context.Context, who auth.Principal, id string, after int64, now time.Time) (ids []string, held time.Duration, err error) {
	rows, err := inboxdb.New(s.Pool).AnswerSizes(ctx, inboxdb.AnswerSizesParams{
		WorkspaceID: who.WorkspaceID, ItemID: id, Seq: after, Withdrawn: who.IsPerson(), Most: api.MaxPage,
	})
	if err != nil {
		return nil, 0, fmt.Errorf("list answers: %w", err)
	}
	size := 0
	for _, row := range rows {
		if !who.IsPerson() && row.DueAt.After(now) || size >= pageBytes {
			return ids, row.DueAt.Sub(now), nil
		}
		ids, size = append(ids, row.ID), size+row.Size
	}
	return ids, 0, nil
}
