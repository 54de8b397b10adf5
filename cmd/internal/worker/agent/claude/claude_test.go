package claude_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
)

func TestRunReadsTheBriefAndLogsItsWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAsk)
	s.job.Checkout.Instructions = "Use green paint."

	output, err := s.run(getBrief, modeltest.Say("The shed is green."))

	require.NoError(t, err)
	assert.Equal(t, "The shed is green.", output)
	assert.Equal(t, "→ get_brief\n│ Paint the shed.\nThe shed is green.\n", s.log.String())
	first := s.Requests()[0]
	assert.Contains(t, first.Tools(), "mcp__intray__get_brief")
	assert.Contains(t, first.System(), "Use green paint.")
	assert.NotContains(t, first.Body, sessionToken)
	assert.NoDirExists(t, filepath.Join(s.job.StateDir, "claude-setup"), "the token stays on disk")
}

func TestFollowUpResumesTheConversationOrStartsAfresh(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAsk)
	turn := func(words string) modeltest.Request {
		output, err := s.run(modeltest.Say(words))
		require.NoError(t, err)
		require.Equal(t, words, output)
		return s.Requests()[len(s.Requests())-1]
	}

	first, second := turn("First words."), turn("Second words.")
	assert.Equal(t, first.Conversation, second.Conversation)
	assert.Contains(t, second.Body, "First words.")

	require.NoError(t, os.RemoveAll(filepath.Join(s.install.Home, ".claude", "projects")))
	third, fourth := turn("Third words."), turn("Fourth words.")
	assert.NotEqual(t, first.Conversation, third.Conversation)
	assert.NotContains(t, third.Body, "First words.")
	assert.Contains(t, fourth.Body, "Third words.")
}

func TestAnswerMidSessionSendsTheAgentBackToTheBrief(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAll)
	answered := make(chan struct{})
	s.job.Answered = answered
	answerDuringLastWords := func(request modeltest.Request) modeltest.Reply {
		answered <- struct{}{}
		return modeltest.Say("Painted.")(request)
	}

	// The command needs a prompt granted, and so an input that is still open.
	output, err := s.run(getBrief, answerDuringLastWords, bash("sh -c 'echo again > coat'"), modeltest.Say("Painted again."))

	require.NoError(t, err)
	assert.Equal(t, "Painted again.", output)
	assert.Contains(t, s.Requests()[2].Body, "A person has answered.")
	assert.FileExists(t, s.inCheckout("coat"))
}

func TestFailuresSayWhatToDo(t *testing.T) {
	t.Parallel()
	refused := modeltest.Refuse(http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
	for name, test := range map[string]struct {
		arrange func(*scene)
		want    string
	}{
		"refused login": {
			func(s *scene) { s.Then(refused, refused, refused) }, // left alone, it would try eleven times
			"--pass-env ANTHROPIC_API_KEY",
		},
		"no login": {
			func(s *scene) {
				s.job.Env = slices.DeleteFunc(s.job.Env, func(setting string) bool { return strings.Contains(setting, modeltest.Key) })
			},
			"claude auth login",
		},
		"tools out of reach": {
			func(s *scene) {
				s.job.Server.Token = "wrong"
				s.Then(modeltest.Say("I have no tools."))
			},
			"couldn't connect to Intray's tools",
		},
		"no credit": {
			func(s *scene) {
				s.Then(modeltest.Refuse(http.StatusBadRequest, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."))
			},
			"Credit balance is too low",
		},
		"broken install": {
			func(s *scene) { s.install.Path = "/usr/bin/false" },
			"ended before it had finished (exit status 1)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, agent.PermitAsk)
			test.arrange(s)
			_, err := s.run()
			assert.ErrorContains(t, err, test.want)
		})
	}
}

func TestAnswersDuringAToolMakeOnePrompt(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAll)
	answered := make(chan struct{})
	s.job.Answered = answered
	answerTwice := func(request modeltest.Request) modeltest.Reply {
		answered <- struct{}{}
		answered <- struct{}{}
		return bash("sleep 1")(request)
	}

	// The prompt joins the turn, or on a very busy machine starts another.
	output, err := s.run(getBrief, answerTwice, modeltest.Say("Painted."), modeltest.Say("Painted."))

	require.NoError(t, err)
	assert.Equal(t, "Painted.", output)
	requests := s.Requests()
	assert.Equal(t, 1, strings.Count(requests[len(requests)-1].Body, "A person has answered."))
}

func TestBackgroundCommandDoesNotHoldTheSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAll)
	s.job.Env = append(s.job.Env, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=0")

	output, err := s.run(modeltest.Call("Bash", map[string]any{"command": "tail -f /dev/null", "run_in_background": true}), modeltest.Say("It is serving."))

	require.NoError(t, err)
	assert.Equal(t, "It is serving.", output)
	assert.Contains(t, s.Requests()[1].ToolResult(), "running in background")
}

func TestDamagedConversationStartsAfresh(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAsk)
	_, err := s.run(modeltest.Say("First words."))
	require.NoError(t, err)
	transcripts, err := filepath.Glob(filepath.Join(s.install.Home, ".claude", "projects", "*", "*.jsonl"))
	require.NoError(t, err)
	require.Len(t, transcripts, 1)
	write(t, transcripts[0], "\x00{")

	output, err := s.run(modeltest.Say("Second words."))

	require.NoError(t, err)
	assert.Equal(t, "Second words.", output)
}
