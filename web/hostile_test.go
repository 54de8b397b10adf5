package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestScriptInEveryFieldStaysText(t *testing.T) {
	const script = `"></title><img class=x src=x onerror=alert(1)><script class=x>alert(1)</script>`
	const markdown = script + "\n\n[link](javascript:alert(1)) ![picture](http://127.0.0.1/a.png)"
	s := start(t)
	_, err := s.Owner.CreateProject(t.Context(), api.Project{Slug: "shop", Repo: "/srv/" + script, Instructions: script + "</textarea>"})
	require.NoError(t, err)
	s.worker = s.Token(s.Owner, api.NewToken{Kind: "worker", Name: script})
	task := s.file(s.Owner, api.NewItem{Title: "A " + script, Body: markdown, Project: "shop"})
	claim, session := s.claim()
	s.log(claim, 0, script, api.LogTool+script, api.LogOutput+script)
	for _, extension := range []string{".md", ".csv", ".txt"} {
		s.upload(session, task.ID, script+extension, "Text "+script)
	}
	s.patch(session, task.ID, api.Patch{Note: new(markdown)})
	s.finish(claim, api.StateStopped, markdown)
	agent := s.Token(s.Owner, api.NewToken{Kind: "agent", Name: script})
	ask := s.file(agent, api.NewItem{
		Kind: api.KindQuestion, Title: "A " + script, Body: markdown, Parent: task.ID, Options: []api.Option{{Text: script}},
	})

	tab := s.browse()
	staysText := func(selectors ...string) {
		for _, selector := range selectors {
			tab.See(selector, script)
		}
		assert.Zero(t, browsertest.Eval[int](tab, `document.querySelectorAll(".x, img, [href^=javascript]").length`))
	}
	staysText(".row .title", ".row .summary", ".option")
	tab.Press(browsertest.Enter)
	staysText(".thread h1", ".parent", ".lead .byline", ".lead .prose", ".option")
	assert.Contains(t, browsertest.Eval[string](tab, "document.title"), script)
	tab.Press("1")
	staysText("#toast")
	tab.See("#lane-done .count", "1")
	s.show(tab, "/items/"+ask.ID)
	staysText(".entry .prose")
	s.show(tab, "/items/"+task.ID)
	staysText(".lead .prose", ".entry .prose", ".log .byline", ".log-lines", ".file .name")
	for nth := range 3 {
		s.show(tab, "/items/"+task.ID)
		tab.Click(fmt.Sprintf(".file:nth-of-type(%d)", nth+1))
		staysText(".preview h2", ".preview nav", ".preview .content")
	}
	s.show(tab, "/projects")
	staysText(".project")
	tab.Click(".project a")
	tab.See("#project-repo", "")
	assert.Equal(t, script+"</textarea>", browsertest.Eval[string](tab, `document.querySelector("#project-instructions").value`))
	staysText()
	for _, path := range []string{"/items/" + task.ID + "/text/body", "/sessions/" + claim.ID + "/log"} {
		assert.Contains(t, s.fetcher()(home+path).header.Get("Content-Type"), "text/plain")
	}
}

func TestHugeTextsKeepTheLayout(t *testing.T) {
	s := start(t)
	fill := func(piece string) string { return strings.Repeat(piece, api.MaxText/len(piece)) }
	wideTable := strings.Repeat("|wwww", 300) + "\n" + strings.Repeat("|-", 300)
	texts := []string{wideTable, fill("w"), fill(">"), fill("- "), fill("[a]("), fill("\u0301"), fill("a\n"), "```\n" + fill("w")[4:]}
	title := strings.Repeat("W", api.MaxTitle)
	task := s.file(s.Owner, api.NewItem{Title: title, Body: texts[0]})
	claim, session := s.claim()
	line := strings.Repeat("w", api.MaxLogLine)
	s.log(claim, 0, slices.Repeat([]string{line}, 40)...)
	s.log(claim, 50, "after a gap")
	s.log(claim, 51, line)
	options := slices.Repeat([]api.Option{{Text: strings.Repeat("W", api.MaxOptionText), Recommended: true}}, api.MaxOptions)
	paths := []string{"", "/working", "/items/" + task.ID}
	for _, name := range []string{"w.csv", "w.md", "w.txt"} {
		s.upload(s.Owner, task.ID, title[:200]+name, wideTable+fill("w"))
		paths = append(paths, "/items/"+task.ID+"?file="+title[:200]+name)
	}
	for i, text := range texts {
		s.patch(session, task.ID, api.Patch{Note: &text})
		ask := s.file(s.agent, api.NewItem{Kind: api.KindQuestion, Title: fmt.Sprint(i, title[1:]), Body: text, Parent: task.ID, Options: options})
		paths = append(paths, "/items/"+ask.ID)
	}

	tab, fetch := s.browse(), s.fetcher()
	for _, path := range paths {
		assert.Less(t, len(fetch(home+path).body), api.MaxText/2, path)
		s.show(tab, path)
		for _, width := range []int64{1440, 390} {
			tab.Resize(width, 844)
			assert.LessOrEqual(t, browsertest.Eval[int64](tab, "document.documentElement.scrollWidth"), width, path)
		}
	}

	s.show(tab, "/items/"+task.ID)
	for _, selector := range []string{".lead .more", ".entry .more"} {
		link := browsertest.Eval[string](tab, fmt.Sprintf("document.querySelector(%q).getAttribute('href')", selector))
		assert.True(t, slices.Contains(texts, fetch(link).body), "%s leads to a whole text", selector)
	}
	assert.Equal(t, 42, strings.Count(fetch(home+"/sessions/"+claim.ID+"/log").body, "\n"))
}
