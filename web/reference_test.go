package web_test

import (
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/browsertest"
)

func TestTheReferenceShowsEveryCallToAnybody(t *testing.T) {
	t.Parallel()
	srv := servertest.Start(t, servertest.Options{Mount: web.Mount})
	tab := browsertest.Open(t)
	tab.Visit(srv.URL + "/docs")

	var calls []string
	for _, path := range srv.OpenAPI().Paths {
		for _, call := range []*huma.Operation{path.Get, path.Head, path.Post, path.Put, path.Patch, path.Delete} {
			if call != nil {
				calls = append(calls, call.OperationID)
			}
		}
	}
	assert.ElementsMatch(t, calls, browsertest.Eval[[]string](tab, `[...document.querySelectorAll("details")].map(call => call.id)`))
	assert.Empty(t, browsertest.Eval[[]string](tab,
		`[...document.querySelectorAll("a[href^='#']")].map(link => link.hash.slice(1)).filter(id => !document.getElementById(id))`), "dead links")

	tab.Click("#claim-session summary")
	tab.See("#claim-session", "POST …/sessions/claim")
	tab.See("#claim-session dl", "Idempotency-Key")
	tab.See("#claim-session dl", "runtimes")
	tab.See("#claim-session a", "Claim")
}
