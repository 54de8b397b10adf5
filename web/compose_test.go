package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestComposeLosesNothing(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("502")
	long := strings.Repeat("🙂 word ", 60) + "end"
	tab.Press("n")
	tab.Fill("#compose-text", long)
	tab.Choose("#compose-priority", "high")
	s.show(tab, "")

	s.proxy.block(writing)
	tab.Click(".sidebar [data-do=compose]")
	tab.Submit()
	tab.See("#compose .refusal", "502")
	s.proxy.block("")
	tab.Submit()
	tab.See("#toast", "Filed")

	claim, _ := s.claim()
	assert.Len(t, []rune(claim.Item.Title), api.MaxTitle)
	assert.Equal(t, api.PriorityHigh, claim.Item.Priority)
	assert.Equal(t, long, claim.Item.Body)
	s.show(tab, "")
	tab.Press("n")
	assert.Empty(t, browsertest.Eval[string](tab, `document.querySelector("#compose-text").value`))
}

func TestAPastedListFilesATaskForEachLine(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"}, api.Project{Slug: "infra"})
	tab := s.browse()
	tab.Tolerate("422")
	s.show(tab, "?project=infra")
	tab.Press("n")
	tab.Fill("#compose-text", "A title\n\nAnd its body")
	tab.Miss("#compose-lines", "")
	tab.Fill("#compose-text", "- [ ] First\n\n* Second\n3. Third")
	tab.Click("#compose-lines")
	tab.See("#compose .primary", "File 3 tasks")
	tab.Choose("#compose-start", "at")
	tab.Fill("#compose-at", "soonish")
	tab.Submit()
	tab.See("#compose .refusal", "soonish")
	tab.Fill("#compose-at", "2h")
	tab.See("#compose-when", "Starts")
	tab.Submit()
	tab.See("#toast", "Filed 3 tasks")

	var titles []string
	for _, row := range s.rows(api.LaneLater) {
		titles = append(titles, row.Title)
		assert.Equal(t, "infra", row.Project)
		assert.WithinDuration(t, row.CreatedAt.Add(2*time.Hour), row.NotBefore, 10*time.Minute)
	}
	assert.ElementsMatch(t, []string{"First", "Second", "Third"}, titles)
}

func TestComposeOffersOnlyWhatTheWorkersCanDo(t *testing.T) {
	s := start(t)
	runtimes := []api.Runtime{{Name: "claude", Models: []string{"opus"}, Efforts: []string{"low", "high"}, Plan: true}, {Name: "lint"}}
	_, err := s.worker.Claim(t.Context(), api.ClaimRequest{Runtimes: []string{"claude", "lint"}})
	require.NoError(t, err)
	_, err = s.worker.ReportStatus(t.Context(), api.WorkerStatus{Runtimes: runtimes})
	require.NoError(t, err)
	tab := s.browse()
	tab.Press("nPlan the move")
	tab.Choose("#compose-runtime", "lint")
	offered := browsertest.Eval[[]string](tab, `[...document.querySelector("#compose-runtime").options].map(o => o.value)`)
	assert.Equal(t, []string{"auto", "claude", "lint"}, offered)
	tab.Miss("#compose-model, #compose-effort, #compose-plan", "")

	tab.Choose("#compose-runtime", "claude")
	tab.Choose("#compose-effort", "high")
	tab.Click("#compose-plan")
	tab.Fill("#compose-model", "opus")
	tab.Submit()
	claim, _ := s.claim()
	assert.Equal(t, "claude", claim.Item.Runtime)
	assert.Equal(t, api.Setup{Plan: true, Model: "opus", Effort: "high"}, claim.Item.Setup)
}
