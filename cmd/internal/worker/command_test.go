package worker_test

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
)

func TestExampleAsksThenWritesTheAnswer(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeExample})
	s.ends(task, 1, api.StateDone)

	question := s.question(task)
	assert.Contains(t, question.Title, "not a model")
	assert.True(t, question.Offer.Options[0].Recommended)
	s.answer(question.ID, api.NewAnswer{Offer: question.Offer.ID, Option: 2})
	s.ends(task, 2, api.StateDone)

	assert.Equal(t, `The example script (not a model) wrote "Good morning, team" to greeting.txt.`, s.get(task).Result)
	greeting, err := os.ReadFile(filepath.Join(s.checkout(task), "greeting.txt"))
	require.NoError(t, err)
	assert.Contains(t, string(greeting), "Good morning, team")
}

func TestAgentsGetOnlyTheAllowedEnvironment(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`env; echo "logged $INTRAY_TOKEN" >&2`)
	s.config.PassEnv = []string{"WANTED"}
	s.config.Env = append(s.config.Env, "WANTED=passed", "LC_ALL=C", "http_proxy=http://proxy.invalid", "HTTPS_PROXY=http://me:hush@proxy.invalid",
		"ANTHROPIC_API_KEY=hush", "DATABASE_URL=postgres://hush", "INTRAY_DATABASE_URL=postgres://hush", "INTRAY_TOKEN="+s.config.Token)
	s.start()

	task := s.file(api.NewItem{})
	s.awaitLog(s.ends(task, 1, api.StateDone).ID, "logged [token]")

	env := s.get(task).Result
	assert.Subset(t, strings.Split(env, "\n"), []string{
		"WANTED=passed", "LC_ALL=C", "http_proxy=http://proxy.invalid", "PATH=/usr/bin:/bin", "INTRAY_TOKEN=[token]",
		"INTRAY_ITEM=" + task, "INTRAY_URL=" + s.link.URL, "INTRAY_WORKSPACE=" + s.person.Workspace,
	})
	assert.NotContains(t, env, "hush")
	assert.NotContains(t, env, s.config.Token)
}

func TestRepliesOutliveAFailedSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`if [ -e tried ]; then cat; else touch tried; note started; await fail; echo "out of paint" >&2; exit 3; fi`)
	s.start()
	task := s.file(api.NewItem{})
	s.awaitNote("started")

	s.answer(task, api.NewAnswer{Text: "Sand it first."})
	s.answer(task, api.NewAnswer{Text: "Then prime it."})
	s.until("the worker to hear of them", s.link.sawSeen.Load)
	s.note("fail")

	assert.Equal(t, "The command script failed (exit status 3). Its log ends with: out of paint.", s.ends(task, 1, api.StateFailed).Cause)
	s.ends(task, 2, api.StateDone)
	assert.Regexp(t, `(?s)Answers to act on.*Sand it first.*Then prime it`, s.get(task).Result)
}

func TestReplyToARunningCommandStartsOneFollowUp(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`note started; await finish; grep "^Make it" || echo "Nothing new."`)
	s.start()
	task := s.file(api.NewItem{})
	s.awaitNote("started")

	s.answer(task, api.NewAnswer{Text: "Make it blue."})
	s.until("the worker to hear of it", s.link.sawSeen.Load)
	s.note("finish")

	s.ends(task, 2, api.StateDone)
	assert.Contains(t, s.get(task).Result, "Make it blue.")
	assert.Len(t, s.sessions(task), 2)
}

func TestAnySizeOrBytesEndProperly(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	// It reads none of its brief, and writes far past every limit with no line feed.
	s.script(`printf 'a\000b\377'; head -c 67108864 /dev/zero; head -c 67108864 /dev/zero >&2; printf '\n\377the end' >&2`)
	s.start()

	task := s.file(api.NewItem{Body: strings.Repeat("word ", api.MaxText/5)})
	s.awaitLog(s.ends(task, 1, api.StateDone).ID, "clipped]\n\uFFFDthe end")

	result := s.get(task).Result
	assert.LessOrEqual(t, len(result), api.MaxText)
	assert.Equal(t, "a\uFFFDb\uFFFD", result[:8])
	assert.True(t, strings.HasSuffix(result, "clipped]"))
}

func TestTenTasksStartAtOnceOnOneRepository(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`note "$INTRAY_ITEM"; await finish; git branch --show-current`)
	s.repository(map[string]string{"README.md": "A shed."})
	var tasks []string
	for i := range 10 {
		tasks = append(tasks, s.file(api.NewItem{Title: fmt.Sprint("Paint shed ", i), Project: "app"}))
	}
	s.config.Slots = len(tasks)
	s.start()

	for _, task := range tasks {
		s.awaitNote(task)
	}
	s.note("finish")

	for _, task := range tasks {
		s.ends(task, 1, api.StateDone)
		assert.Equal(t, "intray/"+task, s.get(task).Result)
	}
}

func TestWorkerTakesOnlyWhatItCanReachAndHasTheLabelsFor(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("echo Painted.")
	s.repository(map[string]string{"README.md": "A shed."})
	able := s.elsewhere()
	able.config.Labels = []string{"ladder"}
	s.config.AllowLocalRepos = false
	inRepo := s.file(api.NewItem{Project: "app"})
	labelled := s.file(api.NewItem{Title: "Paint the roof", Setup: api.Setup{Labels: []string{"ladder"}}})
	s.start()

	s.ends(s.file(api.NewItem{Title: "Paint the gate"}), 1, api.StateDone)
	unreachable := s.status(func(status api.WorkerStatus) bool { return len(status.Unreachable) > 0 }).Unreachable
	assert.Contains(t, unreachable[0].Cause, "--allow-repo")
	assert.Equal(t, api.StateQueued, s.get(inRepo).Session)
	assert.Equal(t, api.StateQueued, s.get(labelled).Session)
	able.start()

	assert.Equal(t, "Painted.", s.result(inRepo))
	assert.Equal(t, "Painted.", s.result(labelled))
	assert.NotContains(t, s.states(inRepo), api.StateFailed)
}

func TestWorkspacesShareTheSlotsAndOutliveEachOther(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`mkdir "$notes/slot" || exit; sleep 1.2; rmdir "$notes/slot"; echo "$INTRAY_WORKSPACE"`)
	second := *s
	second.person = s.server.Person("other@example.com", "other", auth.RoleOwner)
	token, err := second.person.CreateToken(t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(t, err)
	s.config.MoreTokens = []string{token.Token}
	here, there := s.file(api.NewItem{}), second.file(api.NewItem{})
	s.start()

	s.ends(here, 1, api.StateDone)
	second.ends(there, 1, api.StateDone)
	assert.Equal(t, "other", second.get(there).Result)
	require.NoError(t, second.person.RevokeToken(t.Context(), token.ID))
	s.ends(s.file(api.NewItem{Title: "Paint the gate"}), 1, api.StateDone)
}
