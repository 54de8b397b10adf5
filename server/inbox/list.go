package inbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/search"
)

var liveLanes = []string{string(api.LaneInbox), string(api.LaneWorking), string(api.LaneLater)}

// listed is a stored row at its position.
type listed struct {
	position
	state []byte
}

// List gives a page of rows in the one order: urgent first, then by project
// rank, priority, and what entered its lane last.
func (s *Service) List(ctx context.Context, who auth.Principal, q api.ListQuery) (api.Page, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Page{}, err
	}
	limit, err := pageSize(q.Limit, api.DefaultPage)
	if err != nil {
		return api.Page{}, err
	}
	// The sequence is read first, so that a stream from it misses nothing that the rows lack.
	page := api.Page{}
	if page.Seq, err = ledger.Head(ctx, s.Pool, who.WorkspaceID); err != nil {
		return api.Page{}, err
	}
	marked, err := s.marked(ctx, who, q.Scope)
	if err != nil {
		return api.Page{}, err
	}
	found, err := s.find(ctx, who, q, marked, limit+1)
	if err != nil {
		return api.Page{}, err
	}
	if len(found) > limit {
		found = found[:limit]
		page.Next = found[limit-1].String()
	}
	items := make([]*item.Item, len(found))
	for i, row := range found {
		if items[i], err = item.Decode(row.state); err != nil {
			return api.Page{}, err
		}
	}
	page.Items, err = s.Queue.Rows(ctx, who.WorkspaceID, items)
	for i, row := range page.Items {
		page.Items[i].Marks = marked[row.ID].Marks
	}
	return page, err
}

func (s *Service) find(ctx context.Context, who auth.Principal, q api.ListQuery, marked map[string]markedItem, most int) ([]listed, error) {
	from, err := parsePosition(q.Cursor)
	if err != nil {
		return nil, err
	}
	if q.Lane != "" && q.Lane != api.LaneDone && !slices.Contains(liveLanes, string(q.Lane)) {
		return nil, api.Invalid("%.40q is not a lane. Use inbox, working, later or done.", q.Lane)
	}
	q.Project = api.Clean(q.Project)
	if strings.TrimSpace(q.Q) != "" {
		matches, err := s.Search.Find(ctx, who.WorkspaceID, search.Query{
			Text: q.Q, Lane: q.Lane, Project: q.Project, Owner: ownerFor(who, q.Scope), Before: from.entered, Most: most,
		})
		found := make([]listed, len(matches))
		for i, match := range matches {
			found[i] = listed{position{entered: match.Seq}, match.State}
		}
		return found, err
	}
	// The queries leave out the rows that marks have moved, and those join here.
	found, err := s.walk(ctx, who, q, from, slices.AppendSeq([]string{}, maps.Keys(marked)), most)
	for _, m := range marked {
		if (q.Lane == "" || q.Lane == m.lane) && m.in(q.Project) && from.compare(m.position) < 0 {
			found = append(found, m.listed)
		}
	}
	slices.SortFunc(found, func(a, b listed) int { return a.compare(b.position) })
	return found, err
}

// walk reads the lanes from a position on.
func (s *Service) walk(ctx context.Context, who auth.Principal, q api.ListQuery, from position, moved []string, most int) (found []listed, _ error) {
	queries, owner, lanes := inboxdb.New(s.Pool), ownerFor(who, q.Scope), liveLanes
	if q.Lane != "" {
		lanes = []string{string(q.Lane)}
	}
	if q.Lane != api.LaneDone && from.place != donePlace {
		rows, err := queries.ItemListLive(ctx, inboxdb.ItemListLiveParams{
			WorkspaceID: who.WorkspaceID, Lanes: lanes, Project: q.Project, Place: from.place, Entered: from.entered, Owner: owner, Moved: moved, Most: most,
		})
		if err != nil {
			return nil, fmt.Errorf("list items: %w", err)
		}
		for _, row := range rows {
			found = append(found, listed{position{row.ShelfPlace, row.Entered}, row.State})
		}
		from.entered = math.MaxInt64
	}
	if (q.Lane == "" || q.Lane == api.LaneDone) && len(found) < most {
		rows, err := queries.ItemListDone(ctx, inboxdb.ItemListDoneParams{
			WorkspaceID: who.WorkspaceID, Project: q.Project, Entered: from.entered, Owner: owner, Moved: moved, Most: most - len(found),
		})
		if err != nil {
			return nil, fmt.Errorf("list done items: %w", err)
		}
		for _, row := range rows {
			found = append(found, listed{position{donePlace, row.Entered}, row.State})
		}
	}
	return found, nil
}

// Counts gives the number of items in each lane.
func (s *Service) Counts(ctx context.Context, who auth.Principal, q api.CountQuery) (api.Counts, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Counts{}, err
	}
	row, err := inboxdb.New(s.Pool).LaneCountGet(ctx, who.WorkspaceID, api.Clean(q.Project), ownerFor(who, q.Scope))
	if err != nil {
		return api.Counts{}, fmt.Errorf("count items: %w", err)
	}
	counts := api.Counts(row)
	lanes := map[api.Lane]*int64{api.LaneInbox: &counts.Inbox, api.LaneWorking: &counts.Working, api.LaneLater: &counts.Later, api.LaneDone: &counts.Done}
	marked, err := s.marked(ctx, who, q.Scope)
	for _, m := range marked {
		if m.in(q.Project) {
			if *lanes[m.lane]++; isMine(who, m.item) {
				*lanes[m.item.Lane]--
			}
		}
	}
	return counts, err
}

// ownerFor gives the person whose items a scope holds beside the unowned, or nobody for the team's.
func ownerFor(who auth.Principal, scope api.Scope) string {
	if scope == api.ScopeMine {
		return who.PersonID
	}
	return ""
}

func pageSize(asked, usual int) (int, error) {
	if asked < 0 || asked > api.MaxPage {
		return 0, api.Invalid("A page holds 1 to %d rows. Ask for fewer, and follow next.", api.MaxPage)
	}
	return cmp.Or(asked, usual), nil
}
