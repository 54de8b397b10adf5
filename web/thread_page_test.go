package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web/browsertest"
)

func TestAThreadFollowsItsTask(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart", Body: "It **forgets** items."})
	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	tab.See(".lead strong", "forgets")
	tab.Press("r")
	tab.Press("Half a")

	claim, session := s.claim()
	tab.See(".facts", "Running")
	s.log(claim, 0, "\x1b[1mReading\x1b[0m\ncart.go")
	tab.See(".log-lines", "Reading cart.go")
	s.patch(session, task.ID, api.Patch{Note: new("Found it. Go on?\n\n## Options\n1. Go on\n2. Stop")})
	tab.See(".lead .prose", "Found it.")
	tab.See(".lead .option", "Stop")
	tab.Miss(".prose", "Options")
	tab.See(".entry", "It forgets items.")
	tab.Press(" thought")

	tab.Click("#lane-done")
	tab.See(".empty", "Nothing is done yet")
	tab.Wait("history.back(), true")
	tab.Click("#send-reply")
	tab.See(".entry", "Half a thought")
	tab.See(".receipt", "Queued")

	s.finish(claim, api.StateFailed, "Out of memory.")
	tab.See(".log .failed", "failed")
	tab.See(".entry", "Out of memory.")
}

func TestAnAskLeadsToItsTaskAndShowsItsReceipt(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, session := s.claim()
	s.log(claim, 0, "The first log")
	ask := s.file(session, api.NewItem{Kind: api.KindQuestion, Title: "Which cache?"})
	s.finish(claim, api.StateDone, "Asked.")
	tab := s.browse()
	tab.Press(browsertest.Enter)
	tab.See(".thread h1", "Which cache?")
	_, err := s.Owner.Answer(t.Context(), ask.ID, api.NewAnswer{Text: "Redis"})
	assert.NoError(t, err)
	tab.See(".receipt", "Queued")

	tab.Click("a[rel=up]")
	tab.See(".thread h1", task.Title)
	claim, _ = s.claim()
	tab.See(".receipt", "Delivered")
	s.finish(claim, api.StateDone, "Cached.")
	tab.See(".receipt", "Handled")
	tab.See(".lead", "Cached.")
	tab.Click(".log a.byline")
	tab.See(".log-lines", "The first log")
}

func TestALongConversationIsPaged(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	for i := range 45 {
		s.patch(s.agent, ask.ID, api.Patch{Note: new(fmt.Sprintf("Step %d.", i))})
	}
	tab := s.browse()
	s.show(tab, "/items/"+ask.ID)
	tab.See(".lead", "Step 44.")
	tab.Miss(".entry", "Step 0.")
	tab.Click("a[rel=next]")
	tab.See(".entry", "Step 0.")
}

func TestTheLogFoldsToolCallsAndASessionStopsAndRetries(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, _ := s.claim()
	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	tab.See(".log", "usage unknown")
	s.log(claim, 0, "I will run the tests.", api.LogTool+"Bash go test", api.LogOutput+"FAIL cart")
	tab.See(".log summary", "Bash go test")
	tab.Miss(".log pre", "FAIL cart")
	tab.Click(".log summary")
	s.log(claim, 3, api.LogOutput+"exit 1", "One fails.")
	tab.See(".log pre", "FAIL cart\nexit 1")

	_, err := s.worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{Usage: &api.Usage{Tokens: 1500}})
	require.NoError(t, err)
	tab.See(".log", "1.5k tokens · cost unknown")
	tab.Audit()
	tab.Click("[data-do=stop]")
	tab.See(".log", "stopped")
	tab.Click(".lead :is([data-do=retry], .option)")
	claim, _ = s.claim()
	_, err = s.worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateDone, Usage: &api.Usage{Tokens: 2_400_000, Cost: new(1.2)}})
	require.NoError(t, err)
	tab.See(".log", "2.4M tokens · $1.20")
}

func TestWorkingTogetherInAThread(t *testing.T) {
	const key = "sk-made-up-0123456789"
	s := start(t)
	designer := s.Person("designer@example.com", servertest.Workspace, auth.RoleMember)
	s.Person("developer@example.com", servertest.Workspace, auth.RoleMember)
	first := s.file(s.Owner, api.NewItem{Title: "Draw the cart", Start: api.StartLater})
	task := s.file(s.Owner, api.NewItem{Title: "Build the cart", Body: "Use " + key + " for payments.", After: []string{first.ID}})
	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	tab.See(".awaited a", first.Title)

	tab.Press("rCan you look, @de")
	tab.See("#mentions", "@developer")
	assert.True(t, browsertest.Eval[bool](tab, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", keyCode: 229, bubbles: true, cancelable: true}))`),
		"the Enter that ends a composition in Safari completes no name")
	tab.Audit()
	tab.Press("s" + browsertest.Enter + "please?")
	tab.Submit()
	tab.See(".entry", "Can you look, @designer please?")
	assert.Empty(t, s.answers(task.ID))
	theirs, err := designer.List(t.Context(), api.ListQuery{Lane: api.LaneInbox, Scope: api.ScopeMine})
	require.NoError(t, err)
	require.Len(t, theirs.Items, 1)

	tab.Click("#property-assign button")
	tab.See("dialog[open]", "designer@")
	tab.Press("designer" + browsertest.Enter)
	tab.See("#property-assign", "designer@")
	tab.Fill("#property-model input", "large")
	tab.Press(browsertest.Enter)
	tab.See("#toast", "Model: large")
	tab.Tolerate("422")
	tab.Fill("#property-runtime input", "not a runtime")
	tab.Press(browsertest.Enter)
	tab.See("#toast", "not a runtime's name")

	s.upload(s.Owner, task.ID, "keys.txt", key)
	_, err = s.Owner.AddNote(t.Context(), api.NewNote{Title: "Payments", Text: key})
	require.NoError(t, err)
	tab.Click(".lead .redact")
	tab.Audit()
	tab.Fill("#redact-text", key)
	tab.Press(browsertest.Enter)
	tab.See("#toast", "Removed from 1 item. Removed from 1 note. Deleted 1 file.")
	tab.Miss(".thread", key)
	tab.See(".thread", "for payments")
	tab.Click(".entry .redact")
	tab.Click("#redact-message")
	tab.Miss(".thread", "Can you look")
	now, err := s.Owner.Get(t.Context(), task.ID)
	require.NoError(t, err)
	assert.Equal(t, []string{"large", api.RuntimeAuto}, []string{now.Model, now.Runtime})
}

func TestMembersAndViewersSeeOnlyWhatTheyCanUse(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"})
	ask := s.ask("Ship?")
	s.upload(s.agent, ask.ID, "notes.txt", "Ready.")
	member, viewer := s.visitor(auth.RoleMember), s.visitor(auth.RoleViewer)
	s.show(member, "/items/"+ask.ID+"?file=notes.txt")
	member.See(".option", "Ship it")
	member.Miss(".redact, [data-do=deleteFile]", "")
	for _, path := range []string{"/items/" + ask.ID, "/items/" + ask.ID + "?file=notes.txt", "/projects", "/projects/shop/settings", "/settings"} {
		s.show(viewer, path)
		viewer.Miss("main :is(input, textarea, select, .grip, [href$=new], button:not(.back))", "")
	}
	s.show(viewer, "/items/"+ask.ID)
	viewer.See(".lead", "Hold it")
}

func TestAPermissionRequestShowsItsWholeAction(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"})
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart", Project: "shop"})
	claim, _ := s.claim()
	tab := s.browse()
	open := func(action string) {
		_, err := s.worker.Permit(t.Context(), claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: action, Command: true}})
		require.NoError(t, err)
		s.show(tab, "/items/"+task.ID)
		tab.See(".facts", "Waits for permission")
		tab.Click(".awaited a:last-child")
		tab.See(".request", "Bash")
	}
	long := "echo '```\n**a** <b>'\n" + strings.Repeat("echo filler\n", 8000) + "rm \u202etxt.old"
	open(long)
	assert.Equal(t, strings.Replace(long, "\u202e", `\u{202e}`, 1), browsertest.Eval[string](tab, `document.querySelector(".request pre").textContent`))

	open("npm publish")
	tab.Audit()
	tab.Press("3")
	tab.See("#toast", "Always allow")
	tab.See("#lane-done .count", "1")
	s.show(tab, "/projects/shop/settings")
	tab.See(".table", "npm publish")
	tab.Audit()
	tab.Click("[data-send=revokeStanding] button")
	tab.Miss(".table", "")
	standings, err := s.Owner.Standings(t.Context())
	require.NoError(t, err)
	assert.Empty(t, standings)
}

func TestAHugeThreadDrawsOnlyItsEnd(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, _ := s.claim()
	for _, fill := range []string{
		`INSERT INTO log_lines (workspace_id, item_id, epoch, n, line)
		 SELECT workspace_id, item_id, epoch, n, 'Line ' || n FROM sessions, generate_series(0, 99999) n`,
		`INSERT INTO events (workspace_id, seq, at, item_id, type, actor_kind, actor_id, actor_name, answer_id, size, change, was, text)
		 SELECT workspace_id, n, now(), item_id, 'commented', 'agent', '', 'agent', '', 10, '{}', '{}', 'Comment ' || n
		 FROM sessions, generate_series(100, 10099) n`,
	} {
		_, err := s.Pool.Exec(t.Context(), fill)
		require.NoError(t, err)
	}
	fetch := s.fetcher()
	page := fetch(home + "/items/" + task.ID).body
	assert.Contains(t, page, "Line 99999")
	assert.Contains(t, page, "Comment 10099")
	assert.Less(t, len(page), 100<<10)
	assert.Equal(t, 100_000, strings.Count(fetch(home+"/sessions/"+claim.ID+"/log").body, "\n"))
}
