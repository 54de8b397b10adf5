package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestImportFilesEverythingOnceOrNothing(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	m, shop := serveExternal(t)
	rows := func() []api.Row { return must(shop.List(ctx, api.ListQuery{}))(t).Items }
	say := func(input string, args ...string) string {
		_, stderr, _ := m.try(input, append([]string{"import", "-"}, args...)...)
		return stderr
	}
	const list = "# Launch\n- [ ] Site\n  - [ ] Write tests\n- [ ] App\n  - [ ] Write tests\n- [x] Name it\n"
	assert.Contains(t, say(list, "--dry-run"), "Would file 4, parked in Later. Left out 0 filed before and 1 finished.")
	assert.Contains(t, say(list+"- "+strings.Repeat("long ", 70)), "Line 7: The title is")
	assert.Contains(t, say(list, "--project", "nowhere"), "Line 2: This workspace has no project")
	assert.Contains(t, say("title,agent\nFine,\nNot fine,nobody\n"), "Line 3: This workspace has no agent")
	require.Empty(t, rows())

	ids := strings.Fields(m.pipe(list, "import", "-"))
	child := must(shop.Get(ctx, ids[3]))(t)
	assert.Equal(t, []any{"Write tests", ids[0], api.LaneLater}, []any{child.Title, child.Parent, child.Lane})
	for _, row := range rows() {
		must(shop.Patch(ctx, row.ID, api.Patch{Status: new(api.StatusDone)}))(t)
	}
	assert.Contains(t, say(strings.Replace(list, "[ ] Site", "[x] Site", 1)+"- [ ] One more\n", "--start"), "Filed 1, queued for agents. Left out 3 filed before")
	assert.Len(t, rows(), 5)
	assert.Len(t, must(shop.List(ctx, api.ListQuery{Lane: api.LaneWorking}))(t).Items, 1)

	// A tracker's key outlasts a new title, and finds a task that was filed in another way.
	byHand := must(shop.File(ctx, api.NewItem{Title: "By hand", Key: "WEB-2", Start: api.StartLater}))(t)
	assert.Contains(t, say("Summary,Issue key\nOld title,WEB-1\nThe same,WEB-2\n"), "Filed 1,")
	assert.Contains(t, say("Summary,Issue key\nNew title,WEB-1\n"), "Filed 0,")
	assert.Equal(t, byHand.Seq, must(shop.Get(ctx, byHand.ID))(t).Seq)

	var many strings.Builder
	for n := range api.MaxImport + 1 {
		fmt.Fprintln(&many, "Task", n)
	}
	assert.Contains(t, say(many.String()), "more than 5000")
	for _, bad := range [][]api.ImportTask{make([]api.ImportTask, api.MaxImport+1), {{Title: "Its own parent", Parent: 1}}} {
		_, err := shop.Import(ctx, api.Import{Tasks: bad})
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err))
	}
	assert.Len(t, rows(), 7)
}
