package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

func (w world) search(q api.ListQuery) (titles []string) {
	w.t.Helper()
	for q.Limit = 1; ; {
		page, err := w.Owner.List(w.t.Context(), q)
		require.NoError(w.t, err)
		for _, row := range page.Items {
			titles = append(titles, row.Title)
		}
		if q.Cursor = page.Next; q.Cursor == "" {
			return titles
		}
	}
}

func TestSearchFindsTheStartsOfWordsInTitlesAndThreads(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.file(w.Person("other@example.com", "other", auth.RoleOwner), api.NewItem{Title: "Invoices of another tenant"})
	var many strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&many, "%020dword ", i)
	}
	huge := w.file(w.Owner, api.NewItem{Title: "Huge", Body: many.String()})
	invoices := w.file(w.Owner, api.NewItem{Title: "Invoices time out", Body: "See `user_id` in Café Straße."})
	w.file(w.Owner, api.NewItem{Title: "請求書の送信に失敗", Body: "Ошибка оплаты. 결제오류 فاتورة", Start: api.StartLater})
	w.answer(w.Owner, invoices.ID, api.NewAnswer{Text: "Add an index."})
	w.task("Invoice layout")
	for i := range 3 {
		w.patch(w.Owner, huge.ID, api.Patch{Note: new(strings.ReplaceAll(many.String(), "00000000000000", fmt.Sprintf("%014d", i+1)))})
		w.search(api.ListQuery{Q: "huge"})
	}

	for q, want := range map[string][]string{
		"invo": {"Invoice layout", "Invoices time out"}, "INDEX invoices": {"Invoices time out"}, "index layout": nil, "voice": nil,
		"user_id": {"Invoices time out"}, "cafe strasse": {"Invoices time out"}, "huge": {"Huge"},
		"送信": {"請求書の送信に失敗"}, "書": {"請求書の送信に失敗"}, "敗": {"請求書の送信に失敗"}, "信送": nil,
		"ОШИБ": {"請求書の送信に失敗"}, "결제": {"請求書の送信に失敗"}, "فاتو": {"請求書の送信に失敗"},
		"') | !'\\ &:* \x00\xff": nil,
	} {
		assert.Equal(t, want, w.search(api.ListQuery{Q: q}), q)
	}
	assert.Empty(t, w.search(api.ListQuery{Q: "送信", Lane: api.LaneWorking}))
}

func TestSearchReachesOldThreadsAndFollowsTheirMoves(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	w.addProject(api.Project{Slug: "shop"})
	// Each is filed long after the last, and a thousand others then bury them.
	old, ids := []string{"Routine pelican 0", "Routine pelican 1", "Routine pelican 2"}, make([]string, 3)
	for i, title := range slices.Backward(old) {
		ids[i] = w.file(w.Owner, api.NewItem{Title: title, Start: api.StartLater}).ID
		require.Equal(t, old[i:], w.search(api.ListQuery{Q: "pelican"}))
		w.sql("WITH h AS (UPDATE heads SET seq = seq + 20000) UPDATE search_heads SET seq = seq + 20000")
	}
	var filing errgroup.Group
	filing.SetLimit(50)
	for range 1001 {
		filing.Go(func() error {
			_, err := w.Owner.File(ctx, api.NewItem{Title: "Routine chore", Start: api.StartLater})
			return err
		})
	}
	require.NoError(t, filing.Wait())
	assert.Equal(t, old, w.search(api.ListQuery{Q: "rout peli"}))
	assert.Empty(t, w.search(api.ListQuery{Q: "chore pelican"}), "a common word still counts")

	w.patch(w.Owner, ids[2], api.Patch{Project: new("shop"), Status: new(api.StatusDone)})
	w.patch(w.Owner, ids[0], api.Patch{Project: new("shop")})
	assert.Equal(t, old[2:], w.search(api.ListQuery{Q: "routine", Lane: api.LaneDone, Scope: api.ScopeMine}))
	assert.Equal(t, []string{old[0], old[2]}, w.search(api.ListQuery{Q: "routine", Project: "shop"}))
	assert.Equal(t, old[:2], w.search(api.ListQuery{Q: "pelican", Lane: api.LaneLater}))
	assert.Empty(t, w.search(api.ListQuery{Q: "routine", Project: `it's \`}))
	assert.Equal(t, old[2:], w.search(api.ListQuery{Lane: api.LaneDone, Project: "shop"}))
}
