package item

import (
	"cmp"
	"fmt"

	"github.com/intray/intray/server/api"
)

// Row gives the item's list form.
func (it *Item) Row() api.Row {
	row := api.Row{
		ID: it.ID, Seq: it.Seq, Kind: it.Kind, Status: it.Status, Lane: it.Lane,
		Title: it.Title, Summary: it.Summary, Priority: it.Priority,
		Project: it.Project, Parent: it.Parent, Runtime: it.Runtime, Agent: it.Agent, Steps: it.Steps, Key: it.Key,
		Owner: it.Owner, Sponsor: it.Sponsor, Reason: it.reason(),
		CreatedAt: it.CreatedAt, UpdatedAt: it.UpdatedAt,
		Setup:  api.Setup{Plan: it.Plan, Model: it.Model, Effort: it.Effort, Labels: it.Labels},
		Failed: it.Failed, Asks: it.Asks[:min(len(it.Asks), maxAfter)], After: it.After, NotBefore: it.NotBefore,
	}
	if it.Flow != nil {
		row.Step = &api.RunStep{Name: it.Flow.Name, Needs: it.Flow.Inputs, Skipped: it.Skipped, Closed: it.Closed, Choice: cmp.Or(it.Choice, &Choice{}).Option}
	}
	if it.Request != nil {
		row.Permission, row.Decider = &it.Request.Permission, it.Request.Decider
	}
	if it.Guard != nil && !it.Guard.Admins {
		row.Decider = it.Guard.Person
	}
	if it.needsConsent() {
		row.Decider = it.Sponsor
	}
	if offer := it.liveOffer(); offer != nil {
		row.Offer = &offer.Offer
	}
	if it.Session != nil {
		row.Session = it.Session.State
	}
	it.showWork(&row)
	return row
}

// showWork adds where the task's work is on its way to the base branch.
func (it *Item) showWork(row *api.Row) {
	if row.Merged = it.Merged; it.Merge != nil {
		row.Merging = it.Merge.Offer.Commit
	}
	if it.Pull != nil {
		row.Pull = &it.Pull.PullRequest
	}
	if it.Preview != nil {
		row.Preview = &it.Preview.Preview
	}
	if it.Taker != nil {
		row.TakenBy = it.Taker.ID
	}
}

// View gives the whole item in its wire form.
func (it *Item) View() api.Item {
	return api.Item{Row: it.Row(), Body: it.Body, Note: it.Note, Result: it.Result}
}

// reason says what the item waits for, as far as the item itself knows.
func (it *Item) reason() string {
	switch {
	case it.Lane == api.LaneDone:
		return ""
	case it.needsConsent():
		return "A teammate's words wait for the yes of the person whose machine would run them."
	case it.Queued() && it.Unvetted != nil:
		return "It holds a teammate's words, so it waits for a shared worker or for its sponsor to start it."
	case it.Queued() && it.Attempts > 0:
		return fmt.Sprintf("Waiting for attempt %d of %d.", it.Attempts+1, MaxAttempts)
	case it.Merge != nil && it.Queued():
		return "Waiting for its turn to merge."
	case it.Merge != nil:
		return "Merging."
	case it.Session != nil, it.Failed:
		return ""
	case it.Taker != nil:
		return it.Taker.Name + " has taken it over."
	case it.awaitsForge():
		return fmt.Sprintf("Waiting for the forge to merge pull request #%d.", it.Pull.Number)
	case merges(it.options()) && it.Offer.Commit == "":
		return "It can be merged once the agent's turn has ended."
	case it.Parked:
		return "Parked until somebody starts it."
	case len(it.Asks) > 0:
		return "Waiting for the answer to its question."
	case it.Steps != nil && it.waits():
		return fmt.Sprintf("%d of %d steps are over.", len(it.Steps)-len(it.After), len(it.Steps))
	case len(it.After) == 1:
		return "Waiting for another item to finish."
	case len(it.After) > 1:
		return fmt.Sprintf("Waiting for %d other items to finish.", len(it.After))
	case it.waits():
		return "Waiting for its start time."
	default:
		return ""
	}
}
