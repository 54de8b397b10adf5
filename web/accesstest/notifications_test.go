package accesstest

import (
	"strings"

	"github.com/intray/intray/server/api"
)

func init() {
	// A webhook to the test's own server, which the guard refuses. The tenant keeps one at a time.
	things["channel"] = func(n *tenant) string {
		ctx, owner := n.t.Context(), n.clients["owner"]
		if have := must(owner.Notifications(ctx)).Channels; len(have) > 0 {
			return have[0].ID
		}
		return must(owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: strings.Replace(n.URL, "127.0.0.1", "localhost", 1)})).ID
	}
}
