package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/review/reviewtest"
	"github.com/intray/intray/web/browsertest"
)

const cart = "package cart\n\n// Total is in cents.\nfunc Total() int {\n\treturn 0\n}\n"

// work is a running task in a project with a repository.
type work struct {
	scene
	repo    *reviewtest.Repo
	running *api.Claim
}

func startWork(t *testing.T) *work {
	w := &work{scene: start(t), repo: reviewtest.New(t, reviewtest.Files{"cart.go": cart, "old.md": "# Notes\n", "run.sh": "run\n"})}
	w.addProjects(api.Project{Slug: "shop", Repo: "https://example.com/shop.git", Base: "trunk"})
	w.file(w.Owner, api.NewItem{Title: "Fix the cart", Project: "shop"})
	w.next()
	return w
}

// next starts the task's next session, on a worker that can merge.
func (w *work) next() {
	w.t.Helper()
	var err error
	w.running, err = w.worker.Claim(w.t.Context(), api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Lands: true, Wait: 60})
	require.NoError(w.t, err)
	require.NotNil(w.t, w.running)
}

func (w *work) send(files reviewtest.Files) string { return w.repo.Send(w.worker, w.running.ID, files) }

func (w *work) offerMerge() {
	w.patch(w.Client(w.running.Token), w.running.Item.ID, api.Patch{
		Result: new("The total is right now."), Options: &[]api.Option{{Text: "Merge it", Action: api.ActionMerge}, {Text: "Add a test"}},
	})
}

func (w *work) path() string { return "/items/" + w.running.Item.ID }

func TestReviewingCommentingAndLookingAgain(t *testing.T) {
	w := startWork(t)
	w.repo.Git("mv", "old.md", "new.md")
	require.NoError(t, os.Chmod(filepath.Join(w.repo.Dir, "run.sh"), 0o755))
	fixed := strings.Replace(cart, "return 0", "return 1 // ``` <img class=x> \u202e\ufe0f", 1)
	first := w.send(reviewtest.Files{"cart.go": fixed, "logo.png": "\x00", "<b class=x>.txt": "a\r\n" + strings.Repeat("b", 10_050)})
	w.offerMerge()
	w.finish(w.running, api.StateDone, "")
	tab := w.browse()
	tab.See(selected+" .option", "merges into trunk")
	tab.Press("d")
	tab.See("#review h2", "5 files · "+first[:7]+" · what would be merged")
	tab.See(".added .keyword", "return")
	tab.See(".added", `<img class=x> \u{202e}\u{fe0f}`)
	for _, said := range []string{"old.md → new.md", "now executable", "is binary", "<b class=x>.txt", "CRLF", "50 more bytes are not shown", "no newline"} {
		tab.See(".change", said)
	}
	tab.Miss(".x, #diff-warning, #open-news", "")
	tab.Audit()

	tab.Click("[data-path='cart.go'] .added button")
	tab.Press("Why 1?")
	tab.Click("[data-path='cart.go'] .deleted button")
	tab.Press("Keep this.")
	tab.Submit()
	tab.See(".entry", "Keep this.")
	assert.Equal(t, []string{
		"````\ncart.go, line 5, at " + first[:7] + "\n+ \treturn 1 // ``` <img class=x> \\u{202e}\\u{fe0f}\n````\nWhy 1?\n\n" +
			"```\ncart.go, deleted line 5, at " + first[:7] + "\n- \treturn 0\n```\nKeep this.",
	}, w.answers(w.running.Item.ID))

	w.next() // once the hold is over
	w.send(reviewtest.Files{"cart.go": strings.Replace(cart, "return 0", "return 2", 1)})
	tab.See(".added", "return 2")
	tab.Press("D")
	tab.See(".deleted", "return 1")
	tab.Miss(".change", "logo.png")
	tab.Theme("dark")
	tab.Resize(390, 844)
	tab.Tap(".added button")
	tab.See(".reply textarea:focus", "")
	tab.Audit()
	assert.LessOrEqual(t, browsertest.Eval[int](tab, "document.documentElement.scrollWidth"), 390)

	viewer := w.visitor(auth.RoleViewer)
	w.show(viewer, w.path()+"?diff=all")
	viewer.See(".added", "return 2")
	viewer.Miss(".line button, #open-news", "")
}

func TestThePageSaysWhenTheDiffIsNotOfWhatWouldBeMerged(t *testing.T) {
	w := startWork(t)
	old := w.send(reviewtest.Files{"a.txt": "seen\n"})
	pinned := w.repo.Commit(reviewtest.Files{"b.txt": "unseen\n"})
	w.repo.Save(w.worker, w.running.ID, pinned)
	w.offerMerge()
	tab := w.browse()
	w.show(tab, w.path())
	tab.See(".option:disabled", "once the agent has finished")
	tab.Press("1")
	tab.See("#toast", "nothing to merge yet")

	w.finish(w.running, api.StateDone, "")
	warning := fmt.Sprintf("This is not what would be merged. It shows commit %.7s, and the worker has sent no diff of %.7s.", old, pinned)
	tab.See("#changes", warning)
	tab.Resize(390, 844)
	tab.Press("d")
	tab.See("#diff-warning", warning)
	tab.Miss("#review h2", "would be merged")
	tab.Press("1")
	tab.See("#toast", "Press Esc to see the options")
	assert.Empty(t, w.answers(w.running.Item.ID))
}

func TestALongDiffIsDrawnAsItIsRead(t *testing.T) {
	w := startWork(t)
	var long strings.Builder
	for n := range 20_000 {
		fmt.Fprintf(&long, "const name%d = %q\n", n+1, "value")
	}
	w.send(reviewtest.Files{"a.go": long.String(), "b.lock": strings.Repeat("0123456789\n", 200_000), "c.txt": "the end\n"})
	tab := w.browse()
	tab.Tolerate("502")
	w.show(tab, w.path()+"?diff=all")
	tab.See(".line", "name100 ")
	tab.See(".change", "too large to show")
	tab.See(".line", "the end")
	assert.Less(t, browsertest.Eval[int](tab, `document.querySelectorAll(".line").length`), 1000)

	tab.Wait(`document.querySelector(".coming").getBoundingClientRect().top > 2.5 * innerHeight`)
	w.proxy.block(pages)
	tab.Wait(`document.querySelector(".coming").scrollIntoView(), true`)
	tab.See(".coming", "could not be loaded")
	w.proxy.block("")
	tab.Click(".coming button")
	tab.Miss(".coming", "could not be loaded")
	tab.See(".line", "name121 ")
	tab.Press("[")
	tab.Wait(`document.querySelector("#review .content").scrollTop < 2`)
	tab.Press("]")
	tab.Wait(`document.querySelector("#review .content").scrollTop > 4000`)
}
