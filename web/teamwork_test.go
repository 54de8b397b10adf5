package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAMentionIsDismissedWithoutClosingItsItem(t *testing.T) {
	s := start(t)
	teammate := s.Person("teammate@example.com", "acme", auth.RoleMember)
	theirs := s.file(teammate, api.NewItem{Kind: api.KindQuestion, Title: "Which font?"})
	running := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	tab := s.browse()
	tab.See(".empty", "Nothing needs you")
	for _, item := range []api.Item{theirs, running} {
		_, err := teammate.Comment(t.Context(), item.ID, api.NewComment{Text: "@owner look"})
		require.NoError(t, err)
		tab.See(selected, item.Title)
		tab.See("#row-"+item.ID+" [data-do=close]", "Dismiss")
		tab.Press("e")
		tab.Miss("#lane-inbox .count", "")
		assert.Equal(t, item.Lane, s.item(item.ID).Lane)
	}
	tab.Press("z")
	tab.See(selected, "Fix the cart")
	tab.Click("#scope a:last-child")
	tab.See(selected, "Which font?")
}

func TestOneInboxForAllMyWorkspaces(t *testing.T) {
	s := start(t)
	side := s.Person("owner@example.com", "side", auth.RoleOwner)
	here := s.ask("Here?")
	tab := s.browse()
	tab.Click("#switcher summary")
	tab.Click("#switcher [href='/all']")
	tab.See("#inbox-acme .count", "1")
	tab.Live()

	options := []api.Option{{Text: "Yes"}, {Text: "No"}}
	there := s.file(side, api.NewItem{Kind: api.KindQuestion, Title: "There?", Priority: api.PriorityUrgent, Options: options})
	tab.See(".row", "There?")
	assert.Equal(t, []string{"There?", "Here?"}, shownTitles(tab))
	tab.Wait(`document.title.startsWith("(2) ")`)
	tab.Audit()

	tab.Press("kr")
	tab.See(".reply textarea:focus", "")
	tab.Press("Only on Monday")
	tab.Submit()
	tab.See(".entry", "Only on Monday")
	tab.Press("z")
	tab.See("#toast", "Undone")
	tab.Press(browsertest.Escape)
	tab.See(selected, "There?")
	tab.Press("21")
	tab.See(".empty", "Nothing needs you")
	assert.Equal(t, []string{"Ship it"}, s.answers(here.ID))
	answered, err := side.Get(t.Context(), there.ID)
	require.NoError(t, err)
	assert.Equal(t, api.LaneDone, answered.Lane)

	tab.Click("#inbox-side")
	tab.See("#lane-done .count", "1")
	tab.Live()
	s.file(side, api.NewItem{Kind: api.KindQuestion, Title: "Live here too?"})
	tab.See(selected, "Live here too?")
}

func TestAViewersListHasNoControls(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	s.Person("viewer@example.com", "acme", auth.RoleViewer)
	tab := s.browseAs("viewer@example.com")
	s.show(tab, "?scope=team")
	tab.See(selected, "Ship?")
	tab.Miss("main button, .sidebar .new", "")
	tab.Press("1elxnapmr")
	tab.Miss("dialog, #toast, #bulk", "")
	s.show(tab, "?scope=team")
	tab.Chord('k')
	tab.See("#palette", "Search")
	tab.Miss("#palette", "Close")
	assert.Equal(t, ask.Seq, s.item(ask.ID).Seq)
}

func TestOnlyThoseWhoMayPickAreOfferedTo(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"})
	teammate := s.Person("teammate@example.com", "acme", auth.RoleMember)
	s.worker = s.Token(teammate, api.NewToken{Kind: "worker"})
	s.file(teammate, api.NewItem{Title: "Migrate", Project: "shop"})
	claim, _ := s.claim()
	_, err := s.worker.Permit(t.Context(), claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: "make migrate", Command: true}})
	require.NoError(t, err)
	require.Len(t, s.rows(api.LaneInbox)[0].Offer.Options, 3)

	owner := s.browse()
	s.show(owner, "?scope=team")
	for _, place := range []string{selected, ".thread"} {
		owner.See(place, "Waits for teammate@example.com")
		owner.Miss(".option", "")
		owner.Press(browsertest.Enter)
	}
	member := s.browseAs("teammate@example.com")
	s.show(member, "")
	member.See(".option", "Deny")
	member.Miss(".option", "Always")
}

func TestOptionsThatMyUndoBringsBackTakeTheFirstKey(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	tab := s.browse()
	tab.Press("r")
	tab.See(".reply textarea:focus", "")
	tab.Press("Only on Monday")
	// As if a refresh were painted while the reply is on its way.
	browsertest.Eval[bool](tab, `document.activeElement.form.requestSubmit(), document.dispatchEvent(new Event("selected"))`)
	tab.See(".entry", "Only on Monday")
	tab.Press("z")
	tab.See("#toast", "Undone")
	tab.See(".picker", "Hold it")
	tab.Press("2")
	tab.See("#toast", "Answered: Hold it")
	tab.See("#lane-done .count", "1")
	assert.Equal(t, []string{"Hold it"}, s.answers(ask.ID))
}
