package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// pageBytes ends a page of events or answers once it holds this much text.
const pageBytes = 4 << 20

// Events gives a page of an item's thread.
func (s *Service) Events(ctx context.Context, who auth.Principal, id string, q api.EventQuery) (api.Events, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Events{}, err
	}
	_, now, err := ledger.State(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Events{}, err
	}
	seqs, next, err := s.eventPage(ctx, who, id, q)
	if err != nil {
		return api.Events{}, err
	}
	events, err := s.loadEvents(ctx, who, id, seqs, now)
	if slices.SortFunc(events, func(a, b api.Event) int { return cmp.Compare(a.Seq, b.Seq) }); q.Newest {
		slices.Reverse(events)
	}
	return api.Events{Events: events, Next: next}, err
}

// eventPage chooses a page's events by their sizes alone, so that no more text is read than is sent.
func (s *Service) eventPage(ctx context.Context, who auth.Principal, id string, q api.EventQuery) (seqs []int64, next string, err error) {
	limit, err := pageSize(q.Limit, api.MaxPage)
	if err != nil {
		return nil, "", err
	}
	var from int64
	if q.Cursor != "" {
		if from, err = strconv.ParseInt(q.Cursor, 10, 64); err != nil {
			return nil, "", errCursor
		}
	}
	var rows []inboxdb.EventSizesAfterRow
	if queries := inboxdb.New(s.Pool); q.Newest {
		var newest []inboxdb.EventSizesBeforeRow
		newest, err = queries.EventSizesBefore(ctx, who.WorkspaceID, id, cmp.Or(from, math.MaxInt64), limit+1)
		for _, row := range newest {
			rows = append(rows, inboxdb.EventSizesAfterRow(row))
		}
	} else {
		rows, err = queries.EventSizesAfter(ctx, who.WorkspaceID, id, from, limit+1)
	}
	if err != nil {
		return nil, "", fmt.Errorf("list events: %w", err)
	}
	size := 0
	for _, row := range rows {
		if len(seqs) == limit || size >= pageBytes {
			return seqs, strconv.FormatInt(seqs[len(seqs)-1], 10), nil
		}
		seqs, size = append(seqs, row.Seq), size+row.Size
	}
	return seqs, "", nil
}

func (s *Service) loadEvents(ctx context.Context, who auth.Principal, id string, seqs []int64, now time.Time) ([]api.Event, error) {
	rows, err := inboxdb.New(s.Pool).EventLoad(ctx, seqs, who.WorkspaceID)
	if err != nil {
		return nil, fmt.Errorf("load events: %w", err)
	}
	events := make([]api.Event, len(rows))
	answered := map[string]*api.Event{}
	for i, row := range rows {
		events[i] = api.Event{
			Seq: row.Seq, Type: api.EventType(row.Type), Item: id, At: row.At.UTC(), Text: row.Text,
			Actor: api.Actor{Kind: api.ActorKind(row.ActorKind), ID: row.ActorID, Name: row.ActorName},
		}
		// Only the fields that the API names come through.
		if err := json.Unmarshal(row.Change, &events[i].Change); err != nil {
			return nil, fmt.Errorf("decode event %d: %w", row.Seq, err)
		}
		if row.AnswerID != "" {
			answered[row.AnswerID] = &events[i]
		}
	}
	answers, err := ledger.Answers(ctx, s.Pool, who.WorkspaceID, slices.Collect(maps.Keys(answered)))
	for _, answer := range answers {
		if who.IsPerson() || answer.Receipt != api.ReceiptWithdrawn && !answer.Due.After(now) {
			answered[answer.ID].Answer = &answer.Answer
		}
	}
	return events, err
}
