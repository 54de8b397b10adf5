package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAFirstRunLeadsToAFirstTask(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("422")
	tab.Click(".empty .primary")
	tab.Fill("#project-slug", "Not a slug")
	tab.Fill("#project-repo", "https://example.com/shop.git")
	tab.Press(browsertest.Enter)
	tab.See("#project .refusal", "lower-case")
	tab.Fill("#project-slug", "shop")
	tab.Click("#project .primary")
	tab.See("#toast", "Saved shop")
	tab.See(".empty", "File your first task")

	tab.Press("n")
	tab.Press("Fix the cart" + browsertest.Enter + browsertest.Enter + "It forgets 1 item.")
	tab.Submit()
	tab.See("#lane-working .count", "1")
	tab.Click("#lane-working")
	tab.See(selected, "No worker is online")
	claim, _ := s.claim()
	tab.See(selected, "Running")
	assert.Equal(t, "Fix the cart", claim.Item.Title)
	assert.Equal(t, "It forgets 1 item.", claim.Item.Body)
	assert.Equal(t, &api.Project{Slug: "shop", Repo: "https://example.com/shop.git"}, claim.Project)
}

func TestWithoutAnAgentCLIThePageOffersTheSample(t *testing.T) {
	s := start(t)
	callIn := func(runtimes ...string) *api.Claim {
		claim, err := s.worker.Claim(t.Context(), api.ClaimRequest{Runtimes: runtimes})
		require.NoError(t, err)
		return claim
	}
	tab := s.browse()
	tab.See(".notice", "No worker is online")

	callIn(api.RuntimeExample)
	tab.See(".notice", "Install Claude Code on the worker's machine")
	tab.See(".notice", "a script, not a model")
	tab.Click(".notice button")
	tab.See("#lane-working .count", "1")
	claim := callIn(api.RuntimeExample)
	require.NotNil(t, claim)
	assert.Equal(t, "sample", claim.Item.Project)

	callIn(api.RuntimeExample, api.RuntimeClaude)
	tab.Miss(".notice", "")
}
