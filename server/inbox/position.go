package inbox

import (
	"cmp"
	"fmt"
	"math"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// position is a place in a list: just after the row with these keys.
type position struct{ place, entered int64 }

// donePlace puts the done lane, which is ordered by time alone, after all the others.
const donePlace = math.MaxInt64

// placeOf is the place that the query for live items gives a row, in a project of this rank.
func placeOf(it *item.Item, projectRank int) int64 {
	place := int64(projectRank)*4 + int64(it.Rank())
	if it.Priority != api.PriorityUrgent {
		place += 1 << 40
	}
	return place
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.place, other.place), cmp.Compare(other.entered, p.entered))
}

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
