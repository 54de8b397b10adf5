package accesstest

import (
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// A tenant has one {hook} at a time, and {delivery} is in that one's log.
func init() {
	things["hook"] = func(n *tenant) string {
		ctx, owner := n.t.Context(), n.clients["owner"]
		for _, old := range must(owner.Hooks(ctx)) {
			require.NoError(n.t, owner.RemoveHook(ctx, old.ID))
		}
		return must(owner.CreateHook(ctx, api.NewHook{Name: "Hook of " + n.slug, Secret: n.slug})).ID
	}
	things["delivery"] = func(n *tenant) string {
		ctx, owner := n.t.Context(), n.clients["owner"]
		hook := must(owner.Hooks(ctx))[0].ID
		n.send(credential{token: n.slug}, http.MethodPost, "/hooks/"+hook, n.slug)
		return must(owner.HookDeliveries(ctx, hook))[0].ID
	}
}
