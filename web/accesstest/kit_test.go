package accesstest

import (
	"strings"

	"github.com/intray/intray/server/api"
)

// A tenant has one of each, which is put back whenever a call names it.
func init() {
	things["skill"] = func(n *tenant) string {
		manifest := "---\nname: " + n.slug + "\ndescription: Of " + n.slug + "\n---\n"
		in := api.NewSkill{Archive: []byte(manifest), Grants: api.Grants{Agents: []string{"resident"}}}
		return must(n.clients["owner"].PutSkill(n.t.Context(), in)).Name
	}
	things["connector"] = func(n *tenant) string {
		in := api.NewConnector{Connector: api.Connector{Name: n.slug, Command: []string{n.slug}, Tools: []string{"a"}}}
		return must(n.clients["owner"].PutConnector(n.t.Context(), in)).Name
	}
	things["secret"] = func(n *tenant) string {
		return must(n.clients["owner"].PutSecret(n.t.Context(), strings.ToUpper(n.slug)+"_KEY", api.NewSecret{Value: n.slug})).Name
	}
	// A running session of the agent that has the {skill}.
	things["skilled"] = func(n *tenant) string {
		ctx := n.t.Context()
		must(n.clients["owner"].File(ctx, api.NewItem{Title: "Skilled", Agent: "resident", Priority: api.PriorityUrgent}))
		return must(n.clients["worker"].Claim(ctx, api.ClaimRequest{})).ID
	}
}
