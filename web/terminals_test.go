package web_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web/browsertest"
)

func TestObservedSessionsComeAndGoOnTheirOwnPersonsInbox(t *testing.T) {
	s := start(t)
	s.ask("Which store?")
	tab := s.browse()
	// The reports reach another replica than the page does.
	replica := servertest.Start(t, servertest.Options{Pool: s.Pool})
	laptop := replica.Token(replica.Owner, api.NewToken{Kind: "agent", Name: "Claude Code on laptop (owner@example.com)"})
	report := func(by *api.Client, id, folder string, state api.TerminalState, ended bool) {
		require.NoError(t, by.ReportTerminal(t.Context(), api.TerminalReport{ID: id, Runtime: "claude", Folder: folder, State: state, Ended: ended, At: time.Now()}))
	}
	const first, second = "0b0e8e1c-6f0a-4c57-9d55-3f1f6c1f7a01", "7c9d2a40-11be-4f0e-8a3b-52d8e0c4b902"
	teammate := s.Token(s.Person("member@example.com", servertest.Workspace, auth.RoleMember), api.NewToken{Kind: "agent"})
	report(teammate, "theirs", "private", api.TerminalWaiting, false)

	report(laptop, first, "<b>shop</b>", api.TerminalWorking, false)
	tab.See("#terminals li", "<b>shop</b>")
	report(laptop, second, "billing", api.TerminalWorking, false)
	tab.See("#terminals li:first-child", "billing")
	report(laptop, first, "elsewhere", api.TerminalWaiting, false)
	tab.See("#terminals li:first-child:has(.waits)", "<b>shop</b>")
	tab.Miss("#terminals", "private")
	tab.Audit()

	browsertest.Eval[bool](tab, "!!(navigator.clipboard.writeText = async (text) => { window.copied = text })")
	tab.Click("#terminals li:first-child button")
	tab.Wait("window.copied !== undefined")
	assert.Equal(t, "claude --resume "+first, browsertest.Eval[string](tab, "window.copied"))
	browsertest.Eval[bool](tab, "!(navigator.clipboard.writeText = null)")
	tab.Click("#terminals li:last-child button")
	tab.Wait("getSelection().toString().trim() === 'claude --resume " + second + "'")

	report(laptop, first, "", api.TerminalFinished, true)
	report(laptop, second, "", api.TerminalFinished, true)
	tab.Wait("!document.querySelector('#terminals')")
}
