package worker_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// file files a task, by default for the runtime "script", and gives its id.
func (s *scene) file(task api.NewItem) string {
	s.t.Helper()
	task.Title, task.Runtime = cmp.Or(task.Title, "Paint the shed"), cmp.Or(task.Runtime, "script")
	filed, err := s.person.File(s.t.Context(), task)
	require.NoError(s.t, err)
	return filed.ID
}

func (s *scene) get(id string) api.Item {
	s.t.Helper()
	item, err := s.person.Get(s.t.Context(), id)
	require.NoError(s.t, err)
	return item
}

func (s *scene) answer(id string, answer api.NewAnswer) {
	s.t.Helper()
	_, err := s.person.Answer(s.t.Context(), id, answer)
	require.NoError(s.t, err)
}

// question gives the task's one question in the inbox.
func (s *scene) question(task string) api.Row {
	s.t.Helper()
	page, err := s.person.List(s.t.Context(), api.ListQuery{Lane: api.LaneInbox})
	require.NoError(s.t, err)
	asks := slices.DeleteFunc(page.Items, func(row api.Row) bool { return row.Parent != task || row.Kind != api.KindQuestion })
	require.Len(s.t, asks, 1)
	return asks[0]
}

func (s *scene) sessions(task string) []api.Session {
	s.t.Helper()
	sessions, err := s.person.Sessions(s.t.Context(), task)
	require.NoError(s.t, err)
	return sessions
}

// ends waits for the task's nth session, from 1, to end, which it must do as want.
func (s *scene) ends(task string, nth int, want api.State) api.Session {
	s.t.Helper()
	var session api.Session
	s.until("a session to end as "+string(want), func() bool {
		sessions := s.sessions(task)
		if len(sessions) < nth {
			return false
		}
		session = sessions[nth-1]
		return session.State != api.StateQueued && session.State != api.StateRunning
	})
	require.Equal(s.t, want, session.State, session.Cause)
	return session
}

// awaitLog waits for the end of the session's log to hold text.
func (s *scene) awaitLog(session, text string) {
	s.t.Helper()
	s.until("the log to say "+text, func() bool {
		log, err := s.person.ReadLog(s.t.Context(), session, api.LogQuery{Tail: true})
		require.NoError(s.t, err)
		return strings.Contains(strings.Join(log.Lines, "\n"), text)
	})
}

// result waits for the task to have one.
func (s *scene) result(task string) string {
	s.t.Helper()
	s.until("the result", func() bool { return s.get(task).Result != "" && s.get(task).Session == "" })
	return s.get(task).Result
}

func (s *scene) states(task string) (states []api.State) {
	s.t.Helper()
	for _, session := range s.sessions(task) {
		states = append(states, session.State)
	}
	return states
}

// status waits for a worker's status to be as wanted.
func (s *scene) status(wanted func(api.WorkerStatus) bool) (status api.WorkerStatus) {
	s.t.Helper()
	s.until("a worker's status", func() bool {
		workers, err := s.person.Workers(s.t.Context())
		require.NoError(s.t, err)
		return slices.ContainsFunc(workers, func(w api.Worker) bool { status = w.Status; return wanted(status) })
	})
	return status
}

// rows waits for the inbox to have rows whose titles hold text.
func (s *scene) rows(text string) (rows []api.Row) {
	s.t.Helper()
	s.until("a row about "+text, func() bool {
		page, err := s.person.List(s.t.Context(), api.ListQuery{Lane: api.LaneInbox})
		require.NoError(s.t, err)
		rows = slices.DeleteFunc(page.Items, func(row api.Row) bool { return !strings.Contains(row.Title, text) })
		return len(rows) > 0
	})
	return rows
}

// checkpoint waits for the task to have one other than that of the commit.
func (s *scene) checkpoint(task, commit string) (checkpoint api.Checkpoint) {
	s.t.Helper()
	s.until("a checkpoint", func() bool {
		var err error
		checkpoint, err = s.person.TaskCheckpoint(s.t.Context(), task)
		return err == nil && checkpoint.Commit != commit
	})
	return checkpoint
}
