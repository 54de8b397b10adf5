package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/intray/intray/server/api"
)

// itemData gives the attributes by which the keys and the palette act on a row or a thread.
func (f Frame) itemData(row api.Row) templ.Attributes {
	data := templ.Attributes{"data-item": row.ID, "data-workspace": f.Workspace, "data-can": strings.Join(f.moves(row), " ")}
	if !row.SnoozedUntil.IsZero() {
		data["data-snoozed"] = row.SnoozedUntil.UTC().Format(time.RFC3339)
	}
	return data
}

// moves names what the page offers to do with an item. The server has the last word.
func (f Frame) moves(row api.Row) (moves []string) {
	add := func(move string, applies bool) {
		if applies {
			moves = append(moves, move)
		}
	}
	waitsOnMe := f.Decides && row.Lane == api.LaneInbox && (row.Owner == "" || row.Owner == f.PersonID)
	onlyMentioned := row.Mentioned && !waitsOnMe
	add("dismiss", onlyMentioned)
	if !f.Decides {
		return moves
	}
	open, task := row.Lane != api.LaneDone, row.Kind == api.KindTask && row.Steps == nil // a run has no session of its own
	add("edit", true)
	add("close", open && !onlyMentioned)
	add("snooze", waitsOnMe || row.Mentioned)
	add("wake", row.SnoozedUntil.After(f.Now))
	add("wait", task && open)
	add("stop", row.Session != "")
	add("start", task && row.Lane == api.LaneLater && len(row.Asks) == 0)
	add("retry", task && row.Lane == api.LaneInbox && (row.Failed || row.Offer == nil))
	return moves
}

func (f Frame) offers(row api.Row, move string) bool { return slices.Contains(f.moves(row), move) }

// progress says what an item is doing or waiting for, if that is more than its lane says.
func (f Frame) progress(row api.Row) string {
	switch {
	case row.TakenBy != "":
		return f.handling(row)
	case row.Reason != "":
		return row.Reason
	case row.Session == api.StateRunning && len(row.Asks) > 0:
		return strings.TrimSuffix("Needs an answer · "+row.Doing, " · ")
	case row.Session == api.StateRunning:
		return cmp.Or(row.Doing, "Running")
	case row.Session == api.StateQueued:
		return "Queued"
	}
	return ""
}

// mark names the dot beside a row.
func mark(row api.Row) string {
	switch {
	case row.Failed:
		return "failed"
	case row.Mentioned, row.Lane == api.LaneInbox && (row.Offer != nil || row.Status != api.StatusDone):
		return "waits"
	case row.Session == api.StateRunning:
		return "runs"
	}
	return "rests"
}

var markNames = map[string]string{"failed": "Failed", "waits": "Waits on you", "runs": "Running", "rests": "At rest"}

// actionLines is the most lines of an action that a row shows.
const actionLines = 12

// rowAction gives what a row shows of an action, and whether that is all of it.
func rowAction(permission *api.Permission) (text string, whole bool) {
	lines := strings.SplitAfter(permission.Action, "\n")
	return strings.Join(lines[:min(len(lines), actionLines)], ""), !permission.Clipped && len(lines) <= actionLines
}

// options gives those that the person may pick. A permission request's last, beyond
// Allow and Deny, makes a standing permission.
func (f Frame) options(row api.Row) []api.Option {
	if row.Permission != nil && !f.Manages {
		return row.Offer.Options[:min(len(row.Offer.Options), 2)]
	}
	return row.Offer.Options
}

// memberName is empty if the page doesn't know the person.
func (f Frame) memberName(id string) string {
	for _, member := range f.Members {
		if member.ID == id {
			return member.Name
		}
	}
	return ""
}
