package accesstest

import (
	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
)

// What these start is a gate, which leaves no task for the workers of other rows to claim.
func init() {
	things["workflow"] = func(n *tenant) string {
		return must(n.clients["owner"].CreateWorkflow(n.t.Context(), db.NewID(), "steps: {gate: {ask: "+n.slug+"}}")).Name
	}
	things["schedule"] = func(n *tenant) string {
		in := api.NewSchedule{Name: db.NewID(), Timing: api.Timing{When: "every 52w"}, Workflow: things["workflow"](n), Input: n.slug}
		return must(n.clients["owner"].CreateSchedule(n.t.Context(), in)).Name
	}
}
