package agent_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

func TestRunReadsTheBriefAndReportsItsWork(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		s.job.Checkout.Instructions = "Use green paint."
		s.job.Model = map[string]string{api.RuntimeClaude: "claude-opus-4-6", api.RuntimeCodex: "gpt-5.5"}[s.cli.Name]
		s.job.Effort = "medium"

		output, err := s.run(getBrief, say("The shed is green."))

		require.NoError(t, err)
		assert.Equal(t, "The shed is green.", output)
		assert.Contains(t, s.seen.log, "→ get_brief\n│ Paint the shed.\nThe shed is green.\n")
		assert.EqualValues(t, 2*modeltest.TokensPerReply, s.seen.usage.Tokens)
		assert.Equal(t, 1, s.seen.turns)
		assert.True(t, s.seen.alive)
		assert.Empty(t, s.seen.asked)
		first := s.Requests()[0]
		assert.Equal(t, modeltest.Key, first.Credential)
		assert.Contains(t, first.System(), "Use green paint.")
		assert.Contains(t, first.System(), s.job.Artifacts)
		assert.Contains(t, first.Body, `"model":"`+s.job.Model+`"`)
		assert.Contains(t, first.Body, `"effort":"medium"`)
		assert.NotContains(t, first.Body, sessionToken)
		for _, dir := range []string{s.job.StateDir, s.install.Home} {
			assert.Empty(t, filesWith(t, dir, sessionToken), "the session's token stays on disk")
			assert.Empty(t, filesWith(t, dir, modeltest.Key), "the key stays on disk")
		}
	})
}

func TestFollowUpResumesTheConversationOrStartsAfresh(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		first, firstUsage := s.turn("First words."), s.seen.usage
		second := s.turn("Second words.")
		assert.Equal(t, first.Conversation, second.Conversation)
		assert.Contains(t, second.Body, "First words.")
		assert.EqualValues(t, modeltest.TokensPerReply, s.seen.usage.Tokens, "the first session's are not counted again")
		if s.cli.Name == api.RuntimeClaude {
			assert.InEpsilon(t, *firstUsage.Cost, *s.seen.usage.Cost, 0.001)
		} else {
			assert.Nil(t, s.seen.usage.Cost)
		}

		for name, spoil := range map[string]func(string) error{
			"gone":    os.Remove,
			"damaged": func(path string) error { return os.WriteFile(path, []byte("\x00{"), 0o600) },
		} {
			before := s.last()
			for _, path := range filesWith(t, s.install.Home, "Second words.") {
				if filepath.Ext(path) == ".jsonl" {
					require.NoError(t, spoil(path))
				}
			}
			fresh := s.turn("Third words.")
			assert.Contains(t, s.seen.log, agent.NotResumed, name)
			assert.NotEqual(t, before.Conversation, fresh.Conversation, name)
			assert.NotContains(t, fresh.Body, "Second words.", name)
			assert.Contains(t, s.turn("Second words.").Body, "Third words.", name)
		}
	})
}

func TestAnswersMidSessionSendTheAgentBackToTheBriefOnce(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		answered := make(chan struct{})
		s.job.Answered = answered
		s.job.Ask = func(context.Context, api.Permission) (api.Decision, error) {
			answered <- struct{}{}
			answered <- struct{}{}
			return allow, nil
		}

		// The prompt joins the turn, or on a very busy machine starts another.
		output, err := s.run(getBrief, shell("sleep 1"), say("Painted."), say("Painted."))

		require.NoError(t, err)
		assert.Equal(t, "Painted.", output)
		assert.Equal(t, 1, strings.Count(s.last().Body, agent.AnswerPrompt))
	})
}

func TestAnswerDuringTheLastWordsIsNotLost(t *testing.T) {
	forBoth(t, agent.PermitAll, func(t *testing.T, s *scene) {
		answered := make(chan struct{})
		s.job.Answered = answered
		answer := func(request modeltest.Request) modeltest.Reply {
			answered <- struct{}{}
			return say("Painted.")(request)
		}

		output, err := s.run(getBrief, answer, shell(`echo 'Network access to "shed" was blocked' | tee coat`), say("Painted again."))

		require.NoError(t, err)
		assert.Equal(t, "Painted again.", output)
		assert.Contains(t, s.Requests()[2].Body, agent.AnswerPrompt)
		assert.FileExists(t, s.inCheckout("coat"))
	})
}

func TestQuestionToolFilesAnOrdinaryAsk(t *testing.T) {
	forBoth(t, agent.PermitAll, func(t *testing.T, s *scene) {
		question := modeltest.Call("request_user_input_async", agent.Object{"questions": []agent.Object{
			{"title": "Which colour?", "options": []string{"Red: warm (Recommended)", "Blue: cool"}},
		}})
		if s.cli.Name == api.RuntimeClaude {
			question = modeltest.Call("AskUserQuestion", agent.Object{"questions": []agent.Object{{
				"question": "Which colour?", "header": "Colour", "multiSelect": false,
				"options": []agent.Object{{"label": "Red (Recommended)", "description": "warm"}, {"label": "Blue", "description": "cool"}},
			}}})
		}

		s.try(question)

		assert.Equal(t, []api.NewItem{{
			Kind: api.KindQuestion, Title: "Which colour?", Options: []api.Option{{Text: "Red: warm", Recommended: true}, {Text: "Blue: cool"}},
		}}, s.seen.filed)
	})
}

func TestBackgroundCommandDoesNotHoldTheSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeClaude, agent.PermitAll)
	s.job.Env = append(s.job.Env, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=0")

	results := s.try(modeltest.Call("Bash", agent.Object{"command": "tail -f /dev/null", "run_in_background": true}))

	assert.Contains(t, results[0], "running in background")
}

func filesWith(t *testing.T, dir, text string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
