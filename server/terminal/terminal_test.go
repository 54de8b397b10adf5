package terminal_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func at(second int64, id string, state api.TerminalState) api.TerminalReport {
	return api.TerminalReport{ID: id, Runtime: "codex", Folder: "shop", State: state, At: time.Unix(second, 0)}
}

func closed(second int64, id string) api.TerminalReport {
	report := at(second, id, api.TerminalFinished)
	report.Ended = true
	return report
}

func send(t *testing.T, agent *api.Client, reports ...api.TerminalReport) {
	t.Helper()
	for _, report := range reports {
		require.NoError(t, agent.ReportTerminal(t.Context(), report))
	}
}

func shown(t *testing.T, person *api.Client) (rows []string) {
	t.Helper()
	terminals, err := person.Terminals(t.Context())
	require.NoError(t, err)
	for _, terminal := range terminals {
		rows = append(rows, fmt.Sprint(terminal.State, ": ", terminal.Resume))
	}
	return rows
}

func TestOnlyItsPersonSeesASessionsLatestState(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	person := s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	agent := s.Token(person, api.NewToken{Kind: "agent"})

	send(t, agent, at(2, "a", api.TerminalWaiting), at(1, "a", api.TerminalWorking), at(1, "b", api.TerminalFinished),
		at(1, "c", api.TerminalWorking), closed(2, "d"), at(1, "d", api.TerminalWorking))
	assert.Equal(t, []string{"waiting: codex resume a", "finished: codex resume b", "working: codex resume c"}, shown(t, person))
	assert.Empty(t, shown(t, s.Owner))
	page, err := person.List(t.Context(), api.ListQuery{})
	require.NoError(t, err)
	assert.Zero(t, page.Seq, "the ledger knows nothing of them")

	send(t, s.Agent(), closed(9, "a"))
	send(t, agent, closed(3, "b"), closed(3, "c"), at(3, "d", api.TerminalWorking))
	assert.Equal(t, []string{"waiting: codex resume a", "working: codex resume d"}, shown(t, person))

	for _, id := range []string{"", "--last", "a; reboot", "$(id)", "a\n"} {
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(agent.ReportTerminal(t.Context(), at(1, id, api.TerminalWorking))), id)
	}
	send(t, agent, api.TerminalReport{ID: "odd", Runtime: "claude", Folder: "\x00", State: api.TerminalWorking})

	me, err := agent.Me(t.Context())
	require.NoError(t, err)
	assert.Equal(t, http.StatusForbidden, api.StatusOf(s.Token(person, api.NewToken{Kind: "agent"}).RevokeToken(t.Context(), me.ID)))
	require.NoError(t, agent.RevokeToken(t.Context(), me.ID))
	assert.Empty(t, shown(t, person))
}

func TestSessionsAreBoundedAndExpire(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	agent := s.Agent()
	for i := range 52 {
		send(t, agent, at(1, fmt.Sprint(i), api.TerminalWaiting), closed(1, fmt.Sprint("short", i)))
	}
	rows := shown(t, s.Owner)
	require.Len(t, rows, 50)
	assert.Equal(t, "waiting: codex resume 2", rows[49])

	var stored int
	require.NoError(t, s.Pool.QueryRow(t.Context(),
		"WITH aged AS (UPDATE terminals SET expires_at = now() RETURNING id) SELECT count(*) FROM aged").Scan(&stored))
	assert.Equal(t, 100, stored)
	assert.Empty(t, shown(t, s.Owner))
	assert.Eventually(t, func() bool {
		return s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM terminals").Scan(&stored) == nil && stored == 0
	}, time.Minute, 100*time.Millisecond)
}
