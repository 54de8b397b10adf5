package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web/browsertest"
)

func (s scene) addProjects(projects ...api.Project) {
	s.t.Helper()
	for _, project := range projects {
		_, err := s.Owner.CreateProject(s.t.Context(), project)
		require.NoError(s.t, err)
	}
}

func (s scene) storedProjects() []api.Project {
	s.t.Helper()
	projects, err := s.Owner.Projects(s.t.Context())
	require.NoError(s.t, err)
	return projects
}

// visitor opens the inbox in a browser, as somebody with a role.
func (s scene) visitor(role auth.Role) *browsertest.Tab {
	s.t.Helper()
	email := string(role) + "@example.com"
	s.Person(email, servertest.Workspace, role)
	tab := browsertest.Open(s.t)
	tab.SignIn(s.URL + "/signin/" + s.Link(email))
	animate(tab, 0)
	return tab
}

func drag(tab *browsertest.Tab, from, to string) {
	mouse := func(kind input.DispatchMouseEventType, selector string) {
		at := browsertest.Eval[[]float64](tab, fmt.Sprintf(
			"(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getBoundingClientRect())", selector))
		tab.Do(browsertest.Command(input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: 1}))
	}
	mouse("mousePressed", from)
	mouse("mouseMoved", to)
	mouse("mouseReleased", from)
}

func TestAMemberRanksProjects(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "api"}, api.Project{Slug: "old"}, api.Project{Slug: "shop"}, api.Project{Slug: "new"})
	_, err := s.Owner.PatchProject(t.Context(), "old", api.ProjectPatch{Archived: new(true)})
	require.NoError(t, err)
	order := func() (slugs string) {
		for _, project := range s.storedProjects() {
			slugs += project.Slug + " "
		}
		return strings.TrimSpace(slugs)
	}
	tab := s.visitor(auth.RoleMember)
	s.show(tab, "/projects")
	tab.Audit()
	tab.Press("jJJ")
	tab.See("#toast", "api is number 3")
	assert.Equal(t, "old shop new api", order())
	drag(tab, "#project_new .grip", "#project_shop")
	tab.See("#toast", "new is number 1")
	assert.Equal(t, "old new shop api", order())

	tab.Click("#project_new a")
	tab.See(".told", "The repository's default")
	tab.Miss("main :is(input, textarea, select, button)", "")
	tab.Audit()
}

func TestAnAdminSetsUpAProject(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"})
	tab := s.browse()
	tab.Tolerate("422")
	s.show(tab, "/projects/shop/settings")
	for name, text := range map[string]string{
		"repo": "https://example.com/shop.git", "base": "a b", "instructions": "Run make test.", "runtime": "codex", "model": "large", "labels": "gpu, macos",
	} {
		tab.Fill("[name="+name+"]", text)
	}
	tab.Click("[name=autonomous]")
	tab.Choose("[name=permit]", "ask")
	tab.Click("#project .primary")
	tab.See("#project .refusal", "not a branch's name")
	tab.Audit()

	_, err := s.Owner.PatchProject(t.Context(), "shop", api.ProjectPatch{Effort: new("high")}) // in another tab
	require.NoError(t, err)
	s.ask("Anything that refreshes the page?")
	tab.See("#lane-inbox .count", "1")
	tab.Fill("[name=base]", "trunk")
	tab.Press(browsertest.Enter)
	tab.See("#toast", "Saved shop")
	assert.Equal(t, []api.Project{{
		Slug: "shop", Repo: "https://example.com/shop.git", Base: "trunk", Instructions: "Run make test.",
		Runtime: "codex", Model: "large", Effort: "high", Permit: "ask", Labels: []string{"gpu", "macos"}, Autonomous: true,
	}}, s.storedProjects())

	tab.Click("[data-send=archiveProject] button")
	tab.See("[data-send=archiveProject]", "Restore")
	assert.True(t, s.storedProjects()[0].Archived)
	tab.Click("[data-send=archiveProject] button")
	tab.See("#toast", "Restored shop")
	assert.False(t, s.storedProjects()[0].Archived)
}

func TestAgentSettings(t *testing.T) {
	const wording = "Be brief.</textarea><script>alert(1)</script>"
	s := start(t)
	stored := func() api.Settings {
		settings, err := s.Owner.Settings(t.Context())
		require.NoError(t, err)
		return settings
	}
	original := stored()
	tab := s.browse()
	s.show(tab, "/settings")
	tab.Audit()
	tab.Click("[name=dash]")
	tab.Choose("[name=minutes]", "120")
	tab.Fill("#guide", wording)
	tab.Submit()
	tab.See("#toast", "Saved")
	assert.Equal(t, api.Settings{EscalateMinutes: 120, AdviceOff: []string{"dash"}, Guide: wording + "\n"}, stored())

	member := s.visitor(auth.RoleMember)
	s.show(member, "/settings")
	member.See(".told", wording)
	member.See(".told", "After 2 hours")
	member.Miss("main :is(input, textarea, select, button)", "")

	tab.Fill("#guide", " ")
	tab.Submit()
	tab.Wait(`document.querySelector("#guide").value.length > 100`)
	assert.Equal(t, original.Guide, stored().Guide)
}
