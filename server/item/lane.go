package item

import (
	"slices"

	"github.com/intray/intray/server/api"
)

// lane places an item. The first match decides; when in doubt, the row is shown.
func (it *Item) lane() api.Lane {
	switch {
	case it.Closed:
		return api.LaneDone
	case it.needsConsent(), it.IsAsk() && it.IsOpen() && !it.waits():
		return api.LaneInbox
	case it.Session != nil:
		return api.LaneWorking
	case !it.Failed && (it.Parked && it.IsOpen() || it.waits() || it.Asks != nil || it.awaitsForge()):
		return api.LaneLater
	case it.IsOpen(), it.Offer != nil, it.Sponsor != "" && !it.Silent:
		return api.LaneInbox
	default:
		return api.LaneDone
	}
}

// Rank gives the item's priority as a number that sorts the most pressing first.
func (it *Item) Rank() int { return slices.Index(priorities, it.Priority) }
