package inbox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

var (
	liveLanes = []string{string(api.LaneInbox), string(api.LaneWorking), string(api.LaneLater)}
	likeText  = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
)

// position is a place in a list: just after the row with these keys.
type position struct{ place, entered int64 }

// donePlace puts the done lane, which is ordered by time alone, after all the others.
const donePlace = math.MaxInt64

func (p position) String() string { return fmt.Sprintf("%x.%x", p.place, p.entered) }

func parsePosition(cursor string) (position, error) {
	p := position{entered: math.MaxInt64}
	if cursor == "" {
		return p, nil
	}
	if _, err := fmt.Sscanf(cursor, "%x.%x", &p.place, &p.entered); err != nil || p.String() != cursor {
		return p, errCursor
	}
	return p, nil
}

var errCursor = api.Invalid("That is not a cursor. Pass the next of the page before, or none.")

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
	found, err := s.find(ctx, who, q, limit+1)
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
	return page, err
}

func (s *Service) find(ctx context.Context, who auth.Principal, q api.ListQuery, most int) (found []listed, err error) {
	from, err := parsePosition(q.Cursor)
	if err != nil {
		return nil, err
	}
	lanes := liveLanes
	if q.Lane != "" {
		lanes = []string{string(q.Lane)}
	}
	if q.Lane != api.LaneDone && !slices.Contains(liveLanes, lanes[0]) {
		return nil, api.Invalid("%.40q is not a lane. Use inbox, working, later or done.", q.Lane)
	}
	var pattern string
	if text := strings.TrimSpace(api.Clean(q.Q)); text != "" {
		pattern = "%" + likeText.Replace(text) + "%"
	}
	queries, owner := inboxdb.New(s.Pool), ownerFor(who, q.Scope)

	if q.Lane != api.LaneDone && from.place != donePlace {
		rows, err := queries.ItemListLive(ctx, inboxdb.ItemListLiveParams{
			WorkspaceID: who.WorkspaceID, Lanes: lanes, Place: from.place, Entered: from.entered, Owner: owner, Pattern: pattern, Most: most,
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
			WorkspaceID: who.WorkspaceID, Entered: from.entered, Owner: owner, Pattern: pattern, Most: most - len(found),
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
	row, err := inboxdb.New(s.Pool).LaneCountGet(ctx, who.WorkspaceID, ownerFor(who, q.Scope))
	if err != nil {
		return api.Counts{}, fmt.Errorf("count items: %w", err)
	}
	return api.Counts(row), nil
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
