package accesstest

import (
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// A tenant has one workflow and one schedule, which are made again once a call has removed them.
func init() {
	things["workflow"] = func(n *tenant) string {
		_, err := n.clients["owner"].CreateWorkflow(n.t.Context(), n.slug, "steps: {gate: {ask: "+n.slug+"}}")
		return n.madeOrThere(err)
	}
	things["schedule"] = func(n *tenant) string {
		in := api.NewSchedule{Name: n.slug, Timing: api.Timing{When: "every 52w"}, Workflow: things["workflow"](n)}
		_, err := n.clients["owner"].CreateSchedule(n.t.Context(), in)
		return n.madeOrThere(err)
	}
}

func (n *tenant) madeOrThere(err error) string {
	if api.StatusOf(err) != http.StatusConflict {
		require.NoError(n.t, err)
	}
	return n.slug
}
