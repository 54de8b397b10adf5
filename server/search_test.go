package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
