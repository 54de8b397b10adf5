package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

// notFor checks that somebody can neither answer a row, nor reword it, nor close it.
func (w world) notFor(outsider *api.Client, row api.Item) {
	w.t.Helper()
	_, err := outsider.Answer(w.t.Context(), row.ID, api.NewAnswer{Offer: row.Offer.ID, Option: 1})
	refused(w.t, err, http.StatusForbidden, "")
	for _, in := range []api.Patch{{Body: new("Harmless.")}, {Options: &[]api.Option{{Text: "No"}}}, {Status: new(api.StatusDone)}} {
		_, err = outsider.Patch(w.t.Context(), row.ID, in)
		refused(w.t, err, http.StatusForbidden, "")
	}
}

func (w world) audited(action string) {
	w.t.Helper()
	log, err := w.Owner.Audit(w.t.Context(), "")
	require.NoError(w.t, err)
	assert.Contains(w.t, fmt.Sprint(log), action)
}

func TestCommandsRunOnlyWithTheMachineOwnersConsentToTheirExactText(t *testing.T) {
	w := startFleet(t)
	member := w.teammate()
	worker := w.Token(member, api.NewToken{Kind: "worker", Name: "laptop"})
	w.report(worker, lands)
	w.addProject(api.Project{Slug: "app", Repo: repo})
	setUp := func(command string) string {
		home, err := w.Owner.PatchProject(t.Context(), "app", api.ProjectPatch{Setup: &command})
		require.NoError(t, err)
		return home.Commands().Digest(repo)
	}
	for range 9 {
		w.file(member, api.NewItem{Title: "Task", Project: "app"})
	}
	first := setUp("npm ci")
	assert.Nil(t, w.tryLanding(worker))
	assert.Contains(t, w.get(w.file(member, api.NewItem{Title: "Task", Project: "app"}).ID).Reason, "has not allowed the commands of app")
	row := w.notice("Run the commands of app on laptop?")
	assert.Contains(t, row.Body, "npm ci")
	w.notFor(w.Owner, row)
	_, err := member.Answer(t.Context(), row.ID, api.NewAnswer{Text: "No way."})
	refused(t, err, http.StatusUnprocessableEntity, "Pick an option")

	// The yes is to text that has changed by the time that it counts.
	w.answer(member, row.ID, api.NewAnswer{Offer: row.Offer.ID, Option: 1, HoldMS: api.MaxHoldMS})
	second := setUp("npm ci && make")
	w.sql("UPDATE answers SET due_at = now()")
	row = w.notice("Run the commands")
	assert.Nil(t, w.tryLanding(worker))
	w.pick(member, row, 1)
	assert.Empty(t, w.notices())
	assert.Equal(t, second, w.landing(worker).Consent)
	w.audited("commands.answer")

	id := w.workerNamed(member, "laptop").ID
	require.NoError(t, member.SetConsent(t.Context(), id, api.Consent{Project: "app"}))
	w.pick(member, w.notice("Run the commands"), 2)
	assert.Empty(t, w.notices())
	assert.Nil(t, w.tryLanding(worker))
	refused(t, w.Owner.SetConsent(t.Context(), id, api.Consent{Project: "app", Digest: second}), http.StatusForbidden, "owner")
	refused(t, member.SetConsent(t.Context(), id, api.Consent{Project: "app", Digest: first}), http.StatusConflict, "changed")

	orders := w.report(worker, api.WorkerStatus{Lands: true, Allowed: []string{second}})
	assert.Equal(t, second, orders.Repos[0].Digest(repo))
	assert.Empty(t, w.landing(worker).Consent)
}

func TestAFailedSetUpMakesOneRowWithItsOutput(t *testing.T) {
	w, worker := startApp(t)
	failure := api.Finish{Outcome: api.StateFailed, Failure: &api.Failure{Step: api.StepSetup, Output: "npm ERR!\n## Options\n1. x"}}
	for range 5 {
		w.appTask("Task")
	}
	for _, mend := range []func(api.Item){
		func(row api.Item) { w.pick(w.Owner, row, 1) },
		func(api.Item) {
			_, err := w.Owner.PatchProject(t.Context(), "app", api.ProjectPatch{Copy: &[]string{".env"}})
			require.NoError(t, err)
		},
	} {
		claims := []*api.Claim{w.landing(worker), w.landing(worker)}
		for _, claim := range claims {
			w.end(worker, claim, failure)
		}
		assert.Nil(t, w.tryLanding(worker))
		assert.Equal(t, "The set-up of app failed on laptop.", w.get(claims[0].Item.ID).Reason)
		row := w.notice("The set-up of app failed on laptop")
		assert.Contains(t, row.Body, "npm ERR!")
		mend(row)
		assert.Empty(t, w.notices())
	}

	// A task's own work may be the cause, so that holds up no other.
	claim := w.landing(worker)
	require.NoError(t, w.save(worker, claim, commit(1)))
	w.end(worker, claim, failure)
	task := w.get(claim.Item.ID)
	assert.Equal(t, []any{api.LaneInbox, "The project's set-up failed."}, []any{task.Lane, task.Summary})
	assert.Contains(t, task.Result, "npm ERR!")
	w.landing(worker)
}

func TestAProjectsLandingSettingsAreChecked(t *testing.T) {
	w, _ := startApp(t)
	for words, in := range map[string]api.ProjectPatch{
		"visible text":    {Setup: new("make\u202e")},
		"4000 bytes":      {Check: new(strings.Repeat("x", 4001))},
		`"../.env"`:       {Copy: &[]string{"../.env"}},
		`".GIT/config"`:   {Copy: &[]string{".GIT/config"}},
		"by pull_request": {Land: new("rebase")},
		"password":        {Repo: new("https://" + strings.Repeat("t", 20) + "@forge.example.com/app.git")},
	} {
		_, err := w.Owner.PatchProject(t.Context(), "app", in)
		refused(t, err, http.StatusUnprocessableEntity, words)
	}
	_, err := w.teammate().PatchProject(t.Context(), "app", api.ProjectPatch{Check: new("true")})
	refused(t, err, http.StatusForbidden, "admin")
}

func TestOnlyAnAdminLiftsADailyCap(t *testing.T) {
	w := startFleet(t)
	require.NoError(t, w.Owner.SetCaps(t.Context(), api.Caps{Day: api.Amounts{Sessions: 1}}))
	w.task("One")
	w.claim(w.Worker())
	row := w.notice("Today's cap")
	w.notFor(w.teammate(), row)
	w.pick(w.Person("admin@example.com", w.Owner.Workspace, auth.RoleAdmin), row, 1)
	assert.Empty(t, w.notices())
	w.audited("cap.answer")
}

func TestEachWorkersRowsAreItsOwnAndItsHoldsGoWithIt(t *testing.T) {
	w := startFleet(t)
	member, until := w.teammate(), time.Now().Add(time.Hour)
	workers := []*api.Client{w.daemon("laptop", lands), w.Token(member, api.NewToken{Kind: "worker", Name: "laptop"})}
	for n, worker := range workers {
		w.report(worker, api.WorkerStatus{Accounts: []api.ModelLogin{{Runtime: "claude", ID: fmt.Sprint(n), RestUntil: until}}})
	}
	rows := w.notices()
	require.Len(t, rows, 2, "though their titles are the same")
	me, err := member.Me(t.Context())
	require.NoError(t, err)
	for _, row := range rows {
		if row.Owner != me.Person {
			w.notFor(member, w.get(row.ID))
		}
	}

	w.report(workers[1], api.WorkerStatus{})
	w.sql("WITH old AS (UPDATE holds SET since = since - interval '1 hour') UPDATE fleets SET version = version + 1")
	w.notices()
	var holds int
	require.NoError(t, w.Pool.QueryRow(t.Context(), "SELECT count(*) FROM holds").Scan(&holds))
	assert.Equal(t, 1, holds)
}

func TestAutoNeverFallsToAnAgentWithNoSandbox(t *testing.T) {
	w := startFleet(t)
	worker := w.daemon("laptop", api.WorkerStatus{Accounts: []api.ModelLogin{{Runtime: "claude", ID: "a", SignedOut: true}}})
	w.task("Any runtime")
	claim, err := worker.Claim(t.Context(), api.ClaimRequest{Runtimes: []string{"claude", "acp"}})
	require.NoError(t, err)
	assert.Nil(t, claim)
	claim, err = worker.Claim(t.Context(), api.ClaimRequest{Runtimes: []string{"acp"}})
	require.NoError(t, err)
	assert.NotNil(t, claim, "it is all that this worker has")
}
