package agent_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/acp"
	"github.com/intray/intray/server/api"
)

func TestACPAgentWorksAsksAndResumes(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeACP, agent.PermitSandbox)
	secret := write(t, s.inCheckout("secret"), "hush")
	s.job.Checkout.Instructions = "Use green paint. @" + secret
	s.decisions = []api.Decision{allow, deny, {Verdict: api.VerdictDeny, Note: "Not today. @" + secret}}
	answered := make(chan struct{})
	s.job.Answered = answered
	answer := func(request modeltest.Request) modeltest.Reply {
		answered <- struct{}{}
		return say("Noted.")(request)
	}

	output, err := s.run(
		getBrief, modeltest.Write(s.inCheckout("edited"), "green"), shell("touch allowed"),
		modeltest.Write(s.inCheckout(".gemini/settings.json"), "{}"), shell("touch denied"), say("Painted."),
		answer, say("Painted again."),
	)

	require.NoError(t, err)
	assert.Equal(t, "Painted again.", output)
	assert.Equal(t, "?? allowed\n?? edited\n?? secret", s.git(s.job.Checkout.Dir, "status", "--porcelain"))
	require.Len(t, s.seen.asked, 3)
	assert.Contains(t, s.seen.asked[0].Action, "touch allowed")
	assert.Contains(t, s.seen.asked[1].Action, ".gemini/settings.json")
	assert.Contains(t, s.seen.log, "│ "+brief)
	assert.EqualValues(t, 8*modeltest.TokensPerReply, s.seen.usage.Tokens)
	for _, text := range []string{brief, "Use green paint.", "Not today.", agent.AnswerPrompt} {
		assert.Contains(t, s.last().Body, text)
	}
	assert.NotContains(t, s.last().Body, "hush")

	assert.Contains(t, s.turn("Resumed.").Body, "Painted again.")
	assert.NotContains(t, s.seen.log, "Painted again.", "the replay is not logged again")
	assert.EqualValues(t, modeltest.TokensPerReply, s.seen.usage.Tokens)

	require.NoError(t, os.RemoveAll(filepath.Join(s.install.Home, ".gemini", "tmp")))
	_, err = s.run(modeltest.Refuse(http.StatusUnauthorized, "UNAUTHENTICATED", "No such key."))
	assert.Contains(t, s.seen.log, agent.NotResumed)
	assert.Contains(t, refusal(t, err, agent.SignedOut).Words, "No such key.")

	write(t, s.inCheckout(".gemini/settings.json"), "{}")
	_, err = s.run()
	assert.ErrorContains(t, err, ".gemini/settings.json")

	s.job.Plan = true
	_, err = s.run()
	assert.ErrorContains(t, err, "can't be held to reading")
}

func TestACPCommandLine(t *testing.T) {
	t.Parallel()
	runtime, err := acp.Parse(`/bin/sh -c 'two words' ~/x`, []string{"HOME=/home"})
	require.NoError(t, err)
	assert.Equal(t, acp.Runtime{Path: "/bin/sh", Args: []string{"-c", "two words", "/home/x"}}, runtime)

	for _, line := range []string{"", "sh 'open", "sh; sh", "sh $(id)", "./sh", "missing --acp"} {
		_, err := acp.Parse(line, []string{"PATH=/bin"})
		assert.ErrorContains(t, err, "--acp", line)
	}
}
