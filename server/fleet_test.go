package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

// startFleet starts a server on which no lease lapses while a test is slow.
func startFleet(t *testing.T) world {
	t.Helper()
	t.Parallel()
	return startWith(t, servertest.Options{Lease: time.Hour})
}

func (w world) secondReplica() world {
	return startWith(w.t, servertest.Options{Pool: w.Pool, Lease: time.Hour})
}

// daemon gives a worker of the owner's that has reported a status.
func (w world) daemon(name string, status api.WorkerStatus) *api.Client {
	w.t.Helper()
	worker := w.Token(w.Owner, api.NewToken{Kind: "worker", Name: name})
	w.report(worker, status)
	return worker
}

// report sends a status, with Claude Code unless it names runtimes, and keeps the worker online however slow the test.
func (w world) report(worker *api.Client, status api.WorkerStatus) api.Orders {
	w.t.Helper()
	if status.Runtimes == nil {
		status.Runtimes = []api.Runtime{{Name: api.RuntimeClaude, Resume: true}}
	}
	orders, err := worker.ReportStatus(w.t.Context(), status)
	require.NoError(w.t, err)
	w.sql("UPDATE workers SET online_until = now() + interval '1 hour' WHERE online_until > now()")
	return orders
}

func (w world) workerNamed(by *api.Client, name string) api.Worker {
	w.t.Helper()
	workers, err := by.Workers(w.t.Context())
	require.NoError(w.t, err)
	for _, worker := range workers {
		if worker.Name == name {
			return worker
		}
	}
	panic("no worker is named " + name)
}

// waiting starts a claim that waits, for less time than it would take to look again by itself.
func (w world) waiting(worker *api.Client) <-chan *api.Claim {
	got := make(chan *api.Claim, 1)
	go func() {
		claim, err := worker.Claim(w.t.Context(), api.ClaimRequest{Wait: 19})
		assert.NoError(w.t, err)
		got <- claim
	}()
	return got
}

// notices sweeps, and gives the rows that the fleet has in the inbox.
func (w world) notices() (rows []api.Row) {
	w.t.Helper()
	who, err := w.Guard.Token(w.t.Context(), w.Owner.Token)
	require.NoError(w.t, err)
	for range 2 { // the second withdraws what the first has lifted
		require.NoError(w.t, w.Fleet.Sweep(w.t.Context(), who.WorkspaceID))
	}
	page, err := w.Owner.List(w.t.Context(), api.ListQuery{Lane: api.LaneInbox})
	require.NoError(w.t, err)
	for _, row := range page.Items {
		if strings.HasPrefix(row.Key, "fleet:") {
			rows = append(rows, row)
		}
	}
	return rows
}

// notice expects the fleet to have one row in the inbox, with these words in its title.
func (w world) notice(words string) api.Item {
	w.t.Helper()
	rows := w.notices()
	require.Len(w.t, rows, 1)
	require.Contains(w.t, rows[0].Title, words)
	return w.get(rows[0].ID)
}

func (w world) addProject(in api.Project) {
	w.t.Helper()
	_, err := w.Owner.CreateProject(w.t.Context(), in)
	require.NoError(w.t, err)
}

func TestLabelsReachAndTroubleRouteTasks(t *testing.T) {
	w := startFleet(t)
	const repo = "https://example.com/app.git"
	w.addProject(api.Project{Slug: "app", Repo: repo, Labels: []string{"macos"}})
	task := w.file(w.Owner, api.NewItem{Title: "Train", Project: "app", Setup: api.Setup{Labels: []string{"gpu"}}})
	both := []string{"gpu", "macos"}
	worker := w.Token(w.Owner, api.NewToken{Kind: "worker", Name: "studio"})
	denied := api.WorkerStatus{Labels: both, Unreachable: []api.Unreachable{{Project: "app", Repo: repo, Cause: "Permission\x00\ndenied."}}}
	for _, step := range []struct {
		status api.WorkerStatus
		reason string
	}{
		{api.WorkerStatus{Labels: both[:1]}, "is labelled gpu and macos"},
		{api.WorkerStatus{Labels: both[1:]}, "is labelled gpu and macos"},
		{api.WorkerStatus{Labels: both, Trouble: "The disk is nearly full."}, "studio takes no work. The disk is nearly full."},
		{api.WorkerStatus{Labels: both, Accounts: []api.ModelLogin{{Runtime: "claude", ID: "a", Projects: []string{"other"}}}}, "may be used for app"},
		{api.WorkerStatus{Labels: both, Accounts: []api.ModelLogin{{Runtime: "claude", ID: "a", Reserved: true}}}, "kept in reserve"},
		{denied, "reach the repository of app. Permission\uFFFD denied."},
	} {
		assert.Equal(t, []api.Repository{{Project: "app", Repo: repo}}, w.report(worker, step.status).Repos)
		w.nothingQueuedFor(worker)
		assert.Contains(t, w.get(task.ID).Reason, step.reason)
	}
	_, err := worker.ReportStatus(t.Context(), api.WorkerStatus{Labels: []string{"two words"}})
	refused(t, err, http.StatusUnprocessableEntity, "label")
	other := w.task("Anywhere")
	claim, _ := w.claim(worker)
	assert.Equal(t, other.ID, claim.Item.ID, "a task that it can't take holds up no other")

	_, err = w.Owner.PatchProject(t.Context(), "app", api.ProjectPatch{Repo: new("https://example.com/moved.git")})
	require.NoError(t, err)
	assert.Empty(t, w.get(task.ID).Reason)
	claim, _ = w.claim(worker)
	assert.Equal(t, task.ID, claim.Item.ID)
	assert.Equal(t, 2, w.workerNamed(w.Owner, "studio").Running)
}

func TestAFollowUpWaitsForTheWorkerThatHoldsItsConversation(t *testing.T) {
	w := startFleet(t)
	other := w.secondReplica()
	home, away := w.daemon("home", api.WorkerStatus{}), other.daemon("away", api.WorkerStatus{})
	followUp := func(worker *api.Client) api.Item {
		task, ask := w.asked(worker)
		w.pick(w.Owner, ask, 1)
		return task
	}
	take := func(worker *api.Client, task api.Item) {
		claim, _ := w.claim(worker)
		require.Equal(t, task.ID, claim.Item.ID)
	}

	task := followUp(home)
	other.nothingQueuedFor(away)
	assert.Equal(t, "Waiting for home, which holds its conversation.", other.get(task.ID).Reason)
	urgent := w.file(w.Owner, api.NewItem{Title: "Urgent", Priority: api.PriorityUrgent})
	take(home, task)
	take(away, urgent)

	for name, end := range map[string]func(){
		"ten minutes pass": func() { w.sql("UPDATE items SET queued_at = queued_at - interval '10 minutes' WHERE queued") },
		"it leaves":        func() { w.report(home, api.WorkerStatus{Leaving: true}) },
		"it goes quiet": func() {
			w.sql("WITH quiet AS (UPDATE workers SET online_until = now()) UPDATE fleets SET version = version + 1")
		},
		"it is in trouble": func() { w.report(home, api.WorkerStatus{Trouble: "No disk."}) },
	} {
		w.report(home, api.WorkerStatus{})
		task = followUp(home)
		other.nothingQueuedFor(away)
		got := other.waiting(away)
		end()
		claim := receive(t, got)
		require.NotNil(t, claim, name)
		assert.Equal(t, task.ID, claim.Item.ID, name)
	}
	take(away, followUp(w.Worker())) // a plain script holds no conversation

	w.report(home, api.WorkerStatus{Leaving: true})
	w.task("Not for a worker that is leaving")
	claim, err := home.Claim(t.Context(), api.ClaimRequest{Wait: 600})
	require.NoError(t, err)
	assert.Nil(t, claim)
}

func TestAPauseReleasesSessionsAndTheyResumeByThemselves(t *testing.T) {
	w := startFleet(t)
	other := w.secondReplica()
	w.addProject(api.Project{Slug: "app"})
	worker := other.daemon("laptop", api.WorkerStatus{})
	id := w.workerNamed(w.Owner, "laptop").ID
	task := w.file(w.Owner, api.NewItem{Title: "Long", Project: "app"})
	claim, _ := w.claim(worker)

	for reason, pause := range map[string]func(bool) error{
		"All work is paused.":        func(on bool) error { return w.Owner.Pause(t.Context(), api.Pause{Paused: on}) },
		"The project app is paused.": func(on bool) error { return w.Owner.Pause(t.Context(), api.Pause{Project: "app", Paused: on}) },
		"The worker laptop is paused.": func(on bool) error {
			return w.Owner.SetWorkerMode(t.Context(), id, map[bool]api.WorkerMode{true: api.WorkerPaused, false: api.WorkerActive}[on])
		},
	} {
		released := make(chan string, 1)
		go func() {
			news, err := worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{Wait: 600})
			assert.NoError(t, err)
			released <- news.Release
		}()
		require.NoError(t, pause(true))
		assert.Equal(t, reason, receive(t, released))
		w.finish(worker, claim, api.StateReleased, reason)
		w.nothingQueuedFor(worker)
		assert.Contains(t, other.get(task.ID).Reason, reason)

		got := other.waiting(worker)
		require.NoError(t, pause(false))
		claim = receive(t, got)
		require.NotNil(t, claim, reason)
	}

	w.task("Next")
	require.NoError(t, w.Owner.SetWorkerMode(t.Context(), id, api.WorkerDraining))
	news, err := worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{})
	require.NoError(t, err)
	assert.Empty(t, news.Release)
	assert.True(t, w.report(worker, api.WorkerStatus{}).Draining)
	w.nothingQueuedFor(worker)

	require.NoError(t, w.Owner.Pause(t.Context(), api.Pause{Project: "app", Paused: true}))
	w.claim(w.Worker()) // the task of no project
	log, err := w.Owner.Audit(t.Context(), "")
	require.NoError(t, err)
	for _, action := range []string{"fleet.pause", "fleet.resume", "worker.pause", "worker.drain", "worker.resume"} {
		assert.Contains(t, fmt.Sprint(log), action)
	}
}

func TestWhoMayPauseAndSetCaps(t *testing.T) {
	w := startFleet(t)
	member, stranger := w.teammate(), w.Person("stranger@example.com", "other", auth.RoleOwner)
	account := api.WorkerStatus{Accounts: []api.ModelLogin{{Runtime: "claude", ID: "secret-id"}}}
	w.daemon("owners", account)
	w.report(w.Token(member, api.NewToken{Kind: "worker", Name: "members"}), account)
	owners, members := w.workerNamed(member, "owners"), w.workerNamed(member, "members")
	assert.Equal(t, []string{"", "secret-id"}, []string{owners.Status.Accounts[0].ID, members.Status.Accounts[0].ID})

	require.NoError(t, member.SetWorkerMode(t.Context(), members.ID, api.WorkerPaused))
	require.NoError(t, w.Owner.SetWorkerMode(t.Context(), members.ID, api.WorkerActive))
	refused(t, member.SetWorkerMode(t.Context(), owners.ID, api.WorkerPaused), http.StatusForbidden, "owner")
	refused(t, w.Agent().SetWorkerMode(t.Context(), owners.ID, api.WorkerPaused), http.StatusForbidden, "person")
	refused(t, stranger.SetWorkerMode(t.Context(), owners.ID, api.WorkerPaused), http.StatusNotFound, "worker")
	refused(t, member.Pause(t.Context(), api.Pause{Paused: true}), http.StatusForbidden, "admin")
	refused(t, member.SetCaps(t.Context(), api.Caps{}), http.StatusForbidden, "admin")
	refused(t, w.Owner.Pause(t.Context(), api.Pause{Project: "no\x00ne", Paused: true}), http.StatusNotFound, "project")
	refused(t, w.Owner.SetCaps(t.Context(), api.Caps{Day: api.Amounts{Cost: 1e300}}), http.StatusUnprocessableEntity, "cap")
}

func TestAUsageLimitRestsTheAccountEverywhereWithOneNotice(t *testing.T) {
	w := startFleet(t)
	other := w.secondReplica()
	holding := func(id string) api.WorkerStatus {
		return api.WorkerStatus{Accounts: []api.ModelLogin{{Runtime: "claude", ID: id, Email: "owner@example.com"}}}
	}
	first, second, third := w.daemon("first", holding("a")), other.daemon("second", holding("a")), w.daemon("third", holding("b"))
	for i := range 20 {
		w.task(fmt.Sprint("Task ", i))
	}
	rest := api.Rest{Runtime: "claude", Account: "a", Until: time.Now().Add(time.Hour).Truncate(time.Second).UTC(), Message: "## Options"}
	hit := func(worker *api.Client) string {
		claim, _ := w.claim(worker)
		_, err := worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateReleased, Rest: &rest})
		require.NoError(t, err)
		return claim.Item.ID
	}

	// Neither another tenant's worker nor one without the account can rest it.
	foreign := holding("a")
	foreign.Accounts[0].RestUntil = rest.Until
	assert.Len(t, w.report(w.Token(w.Person("stranger@example.com", "other", auth.RoleOwner), api.NewToken{Kind: "worker"}), foreign).Rests, 1)
	hit(third)
	assert.Empty(t, w.report(first, holding("a")).Rests)
	w.claim(third)

	limited := hit(first)
	w.nothingQueuedFor(first)
	other.nothingQueuedFor(second)
	assert.Equal(t, []api.Rest{rest}, other.report(second, holding("a")).Rests)
	assert.Empty(t, w.get(limited).Reason, "it used no attempt, and a worker can take it")
	claim, _ := w.claim(third)
	assert.Equal(t, limited, claim.Item.ID)

	withCodex := holding("a")
	withCodex.Runtimes = []api.Runtime{{Name: "claude"}, {Name: "codex"}}
	other.report(second, withCodex)
	claim, err := second.Claim(t.Context(), api.ClaimRequest{Runtimes: []string{"claude", "codex"}})
	require.NoError(t, err)
	assert.Equal(t, "codex", claim.Runtime)
	assert.Equal(t, []api.Rest{rest}, claim.Rests)

	w.report(third, api.WorkerStatus{Leaving: true})
	other.report(second, holding("a"))
	assert.Contains(t, w.get(w.task("One more").ID).Reason, "Claude Code is at its usage limit until")
	w.notices()
	w.sql("UPDATE notices SET since = since - interval '1 hour'")
	assert.Contains(t, other.notice("at its usage limit").Body, "    ## Options")

	w.sql("WITH soon AS (UPDATE holds SET until = now() + interval '1 second') UPDATE fleets SET version = version + 1")
	assert.NotNil(t, receive(t, other.waiting(second)))
	assert.Empty(t, w.notices())

	hit(first)
	w.pick(w.Owner, w.notice("at its usage limit"), 1)
	assert.Empty(t, w.notices())
	w.claim(first)
}

func TestASignedOutAccountIsOneRowForItsWorkersOwner(t *testing.T) {
	w := startFleet(t)
	member := w.teammate()
	worker := w.Token(member, api.NewToken{Kind: "worker", Name: "laptop"})
	account := api.ModelLogin{Runtime: "claude", ID: "a", Email: "teammate@example.com", SignedOut: true, Remedy: "claude auth login", Message: "Token revoked"}
	w.report(worker, api.WorkerStatus{Accounts: []api.ModelLogin{account}})
	task := w.file(member, api.NewItem{Title: "Waits"})
	w.nothingQueuedFor(worker)
	assert.Contains(t, w.get(task.ID).Reason, "Claude Code is signed out.")

	row := w.notice("Claude Code (teammate@example.com) is signed out on laptop")
	assert.Equal(t, task.Owner, row.Owner)
	assert.Contains(t, row.Body, "claude auth login")
	assert.Contains(t, row.Body, "Token revoked")

	got := w.waiting(worker)
	account.SignedOut = false
	w.report(worker, api.WorkerStatus{Accounts: []api.ModelLogin{account}})
	assert.NotNil(t, receive(t, got))
	assert.Empty(t, w.notices())
}

func TestTasksThatNoWorkerCanTakeMakeOneRowForEachCause(t *testing.T) {
	w := startFleet(t)
	worker := w.daemon("laptop", api.WorkerStatus{})
	for i := range 5 {
		w.file(w.Owner, api.NewItem{Title: fmt.Sprint("Train ", i), Setup: api.Setup{Labels: []string{"gpu"}}})
		w.file(w.Owner, api.NewItem{Title: fmt.Sprint("Lint ", i), Runtime: "lint"})
	}
	w.task("Only waits for a slot")
	assert.Empty(t, w.notices())
	w.sql("UPDATE notices SET since = since - interval '9 minutes'")
	assert.Empty(t, w.notices())

	w.Stop()
	w, other := w.secondReplica(), w.secondReplica()
	w.sql("UPDATE notices SET since = since - interval '1 minute'")
	var sweeps sync.WaitGroup
	for _, replica := range []world{w, other} {
		sweeps.Go(func() { assert.Len(t, replica.notices(), 2) })
	}
	sweeps.Wait()

	w.report(w.via(worker), api.WorkerStatus{Labels: []string{"gpu"}})
	row := other.notice("No worker has the runtime lint")
	w.patch(w.Owner, row.ID, api.Patch{Status: new(api.StatusDone)})
	assert.Empty(t, w.notices(), "a row that a person closed stays closed")

	// A teammate's words, in the task of a sponsor who has no worker to be asked about.
	w.answer(w.Owner, w.file(w.teammate(), api.NewItem{Title: "A teammate's"}).ID, api.NewAnswer{Text: "Do it so."})
	w.notices()
	w.sql("UPDATE notices SET since = since - interval '10 minutes'")
	w.notice("No shared worker is online")
}

func TestARunningRowSaysWhatItsAgentLastDid(t *testing.T) {
	w := startFleet(t)
	worker, task := w.Worker(), w.task("Busy")
	assert.Equal(t, http.StatusOK, w.raw(worker, http.MethodPost, "/sessions/claim", "").status)
	session := task.ID + "-1"
	assert.Equal(t, http.StatusOK, w.raw(worker, http.MethodPost, "/sessions/"+session+"/heartbeat", "").status)
	assert.Empty(t, w.get(task.ID).Doing)
	require.NoError(t, worker.WriteLog(t.Context(), session, api.Log{Lines: []string{"Thinking.", api.LogTool + "Bash go\ntest", api.LogOutput + "ok", " "}}))
	assert.Equal(t, "Bash go test", w.get(task.ID).Doing)
}
