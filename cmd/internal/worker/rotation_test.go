package worker_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/server/api"
)

// withLogins gives the worker Claude Code with no key, and a login for each id.
func (s *scene) withLogins(model *modeltest.Model, ids ...string) (home string) {
	install := model.Claude(s.t)
	s.config.Env = install.Env
	s.config.PassEnv = slices.DeleteFunc(install.PassEnv, func(name string) bool { return name == "ANTHROPIC_API_KEY" })
	for _, id := range ids {
		modeltest.SignInClaude(s.t, filepath.Join(install.Home, ".claude-"+id), id, id+"@example.com")
	}
	return install.Home
}

// spent lists the accounts of the model's requests.
func spent(model *modeltest.Model) (ids []string) {
	for _, request := range model.Requests() {
		ids = append(ids, strings.TrimPrefix(request.Credential, modeltest.Token("")))
	}
	return ids
}

func TestUsageLimitRestsTheAccountOnEveryWorker(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	resets, done := time.Now().Add(time.Hour).Truncate(time.Second), modeltest.Say("Painted.")
	model := modeltest.New(t, modeltest.Limit(resets), done, done, done, done)
	other := s.elsewhere()
	s.withLogins(model, "first", "second")
	other.withLogins(model, "first", "third")
	stop := s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})

	assert.Equal(t, "Painted.", s.result(task))
	assert.Equal(t, []api.State{api.StateReleased, api.StateDone}, s.states(task))
	stop()
	other.start()
	for i := range 3 {
		s.ends(s.file(api.NewItem{Title: fmt.Sprint("Paint shed ", i), Runtime: api.RuntimeClaude}), 1, api.StateDone)
	}

	assert.Equal(t, []string{"first", "second", "third", "third", "third"}, spent(model))
	assert.Equal(t, model.Requests()[0].Conversation, model.Requests()[1].Conversation)
	assert.Len(t, s.rows("usage limit"), 1)
	status := s.status(func(status api.WorkerStatus) bool { return !status.Leaving })
	assert.True(t, resets.Equal(status.Accounts[0].RestUntil))
}

func TestAutoCarriesOnWithAnotherRuntimeUntilTheRestIsLifted(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	model := modeltest.New(t, modeltest.Limit(time.Now().Add(time.Hour)), modeltest.Say("Painted."), modeltest.Say("Back."))
	home, codex := s.withLogins(model, "first"), model.Codex(t)
	model.SignInCodex(t, filepath.Join(home, ".codex"), "spare", "spare@example.com")
	s.config.Env = append(s.config.Env, "TMPDIR="+t.TempDir(), "PATH="+filepath.Dir(model.Claude(t).Path)+":"+filepath.Dir(codex.Path)+":/usr/bin:/bin")
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeAuto})

	assert.Equal(t, api.RuntimeClaude, s.ends(task, 1, api.StateReleased).Runtime)
	assert.Equal(t, api.RuntimeCodex, s.ends(task, 2, api.StateDone).Runtime)

	waiting, notice := s.file(api.NewItem{Title: "Paint the gate", Runtime: api.RuntimeClaude}), s.rows("usage limit")[0]
	s.answer(notice.ID, api.NewAnswer{Offer: notice.Offer.ID, Option: 1})
	assert.Equal(t, "Back.", s.result(waiting))
	assert.Equal(t, []string{"first", "spare", "first"}, spent(model))
}

func TestSignedOutAccountWaitsForANewLogin(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	var renewed atomic.Bool
	provider := func(request modeltest.Request) modeltest.Reply {
		if renewed.Load() {
			return modeltest.Say("Painted.")(request)
		}
		return modeltest.Refuse(http.StatusUnauthorized, "authentication_error", "OAuth token has expired.")(request)
	}
	model := modeltest.New(t, slices.Repeat([]modeltest.Step{provider}, 20)...) // Claude Code tries more than once
	home := s.withLogins(model, "first")
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})

	s.ends(task, 1, api.StateReleased)
	rows := s.rows("is signed out")
	require.Len(t, rows, 1)
	assert.Contains(t, s.get(rows[0].ID).Body, "claude auth login")
	renewed.Store(true)
	modeltest.SignInClaude(t, filepath.Join(home, ".claude-first"), "first", "first@example.com")

	s.ends(task, 2, api.StateDone)
}

func TestReserveReleasesTheSessionAndANewLoginTakesIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	// A CLI that is being ended may still report its command's end to the model.
	provider := func(request modeltest.Request) modeltest.Reply {
		if request.Credential == modeltest.Token("first") {
			return modeltest.Quota(0.85, time.Now().Add(time.Hour), modeltest.Shell("sleep 100"))(request)
		}
		return modeltest.Say("Painted.")(request)
	}
	model := modeltest.New(t, provider, provider, provider)
	home := s.withLogins(model, "first")
	s.config.Permit, s.config.Accounts.Reserve = worker.PermitAll, map[string]int{"first@example.com": 20}
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})

	assert.Contains(t, s.ends(task, 1, api.StateReleased).Cause, "reserve")
	modeltest.SignInClaude(t, filepath.Join(home, ".claude-second"), "second", "second@example.com")

	s.ends(task, 2, api.StateDone)
	assert.Equal(t, []string{"first", "second"}, slices.Compact(spent(model)))
}

func TestProvidersFaultUsesNoAttemptUntilItLasts(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.withClaude(slices.Repeat([]modeltest.Step{modeltest.Refuse(529, "overloaded_error", "Overloaded")}, 100)...)
	s.config.LookEvery = time.Second / 10
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})

	assert.Contains(t, s.ends(task, 1, api.StateReleased).Cause, "Overloaded")
	for nth := 2; nth <= 5; nth++ {
		s.ends(task, nth, api.StateReleased)
	}
	s.ends(task, 6, api.StateFailed)
}
