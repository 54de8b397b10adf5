package inbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/when"
)

// maxMarks bounds the rows that one person's marks move.
const maxMarks = 1000

// markedItem is a row that a person's marks have moved to another lane, for them alone.
type markedItem struct {
	api.Marks
	listed
	item *item.Item
	lane api.Lane
}

func (m markedItem) in(project string) bool { return project == "" || project == m.item.Project }

func isMine(who auth.Principal, it *item.Item) bool {
	return it.Owner == "" || it.Owner == who.PersonID
}

// marked gives the rows that marks move within a scope, by id.
func (s *Service) marked(ctx context.Context, who auth.Principal, scope api.Scope) (map[string]markedItem, error) {
	if scope != api.ScopeMine {
		return nil, nil
	}
	all, err := s.readMarks(ctx, who, "")
	maps.DeleteFunc(all, func(_ string, m markedItem) bool { return !m.Mentioned && !isMine(who, m.item) })
	return all, err
}

func (s *Service) marksOn(ctx context.Context, who auth.Principal, id string) (api.Marks, error) {
	one, err := s.readMarks(ctx, who, id)
	return one[id].Marks, err
}

func (s *Service) readMarks(ctx context.Context, who auth.Principal, id string) (map[string]markedItem, error) {
	if !who.IsPerson() {
		return nil, nil
	}
	rows, err := inboxdb.New(s.Pool).MarkList(ctx, who.WorkspaceID, who.PersonID, id, maxMarks)
	if err != nil {
		return nil, fmt.Errorf("read marks: %w", err)
	}
	marked := make(map[string]markedItem, len(rows))
	for _, row := range rows {
		it, err := item.Decode(row.State)
		if err != nil {
			return nil, err
		}
		m := markedItem{item: it, lane: api.LaneInbox, listed: listed{position{placeOf(it, row.Rank), it.Entered}, row.State}}
		if m.Mentioned = row.Mentioned; row.Snoozed {
			m.lane, m.SnoozedUntil = api.LaneLater, row.SnoozedUntil.UTC()
		}
		marked[it.ID] = m
	}
	return marked, nil
}

// Mark snoozes an item or dismisses a mention, for the caller alone.
func (s *Service) Mark(ctx context.Context, who auth.Principal, id string, in api.MarksPatch) (api.Marks, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return api.Marks{}, err
	}
	it, now, err := ledger.State(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Marks{}, err
	}
	all, err := s.readMarks(ctx, who, "")
	if err != nil {
		return api.Marks{}, err
	}
	old, known := all[id]
	marks := api.Marks{Mentioned: *cmp.Or(in.Mentioned, &old.Mentioned), SnoozedUntil: cmp.Or(in.SnoozedUntil, &old.SnoozedUntil).UTC()}
	switch {
	case !marks.SnoozedUntil.After(now) || in.SnoozedUntil == nil && it.Lane != api.LaneInbox && !marks.Mentioned:
		marks.SnoozedUntil = time.Time{}
	case it.Lane != api.LaneInbox && !marks.Mentioned:
		return api.Marks{}, api.Conflict("Only a row in the inbox can be snoozed. To start a task later, set its not_before.")
	case marks.SnoozedUntil.After(now.AddDate(10, 0, 0)):
		return api.Marks{}, api.Invalid("A snooze can last ten years at most.")
	}
	if !known && len(all) >= maxMarks {
		return api.Marks{}, api.Refuse(http.StatusTooManyRequests, "You have %d snoozed or mentioned rows, which is the limit. Close some.", maxMarks)
	}
	q := inboxdb.New(s.Pool)
	err = cmp.Or(q.MarkStore(ctx, inboxdb.MarkStoreParams{
		WorkspaceID: who.WorkspaceID, PersonID: who.PersonID, ItemID: id,
		Mentioned: marks.Mentioned, SnoozedUntil: marks.SnoozedUntil, SnoozedEntry: it.Entered,
	}), q.MarkDeleteSpent(ctx, who.WorkspaceID, who.PersonID))
	if err != nil {
		return api.Marks{}, fmt.Errorf("store marks: %w", err)
	}
	return marks, s.Hub.Signal(ctx, who.WorkspaceID, who.PersonID, api.MarksEvent, api.Signal{Item: id})
}

// Time reads a typed time in a time zone, or refuses it.
func (s *Service) Time(_ context.Context, who auth.Principal, q api.TimeQuery) (api.Time, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Time{}, err
	}
	at, err := when.Read(q.Text, q.Zone, time.Now())
	return api.Time{At: at.UTC()}, err
}
