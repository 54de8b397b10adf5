package agent_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

func TestUsageLimitAndTheConversationGoesOnUnderAnotherAccount(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		first, second := s.signIn("first"), s.signIn("second")
		login, found := s.cli.Login(first)
		assert.True(t, found)
		assert.Equal(t, agent.Login{ID: "first", Email: "first@example.com", Plan: "pro"}, login)
		_, found = s.cli.Login(t.TempDir())
		assert.False(t, found)
		resets := time.Unix(time.Now().Add(3*time.Hour).Unix(), 0)

		s.job.Account = first
		_, err := s.run(modeltest.Quota(0.75, resets, say("First words.")))
		require.NoError(t, err)
		assert.Equal(t, agent.Quota{Used: 0.75, Resets: resets}, s.seen.quota)
		_, err = s.run(s.SecondQuota(modeltest.Quota(0.9, resets, say("More words."))))
		require.NoError(t, err)
		assert.InDelta(t, 0.9, s.seen.quota.Used, 0.01, "a model's own quota doesn't hide the account's")
		_, err = s.run(getBrief, modeltest.Limit(resets))
		limit := refusal(t, err, agent.UsageLimit)
		assert.Equal(t, resets, limit.Resets)
		assert.Contains(t, limit.Words, "hit your")
		assert.EqualValues(t, modeltest.TokensPerReply, s.seen.usage.Tokens)
		began := s.last()
		assert.Equal(t, modeltest.Token("first"), began.Credential)

		s.job.Account = second
		moved := s.turn("Second words.")
		assert.Equal(t, modeltest.Token("second"), moved.Credential)
		assert.Equal(t, began.Conversation, moved.Conversation)
		assert.Contains(t, moved.Body, brief)
		assert.EqualValues(t, modeltest.TokensPerReply, s.seen.usage.Tokens)

		s.job.Account = first
		assert.Contains(t, s.turn("Third words.").Body, "Second words.")
	})
}

func TestFailuresSayWhatToDo(t *testing.T) {
	forBoth(t, agent.PermitAll, func(t *testing.T, s *scene) {
		_, err := s.run(modeltest.Refuse(http.StatusUnauthorized, "authentication_error", "invalid x-api-key"))
		signedOut := refusal(t, err, agent.SignedOut)
		assert.Contains(t, signedOut.Remedy, "--pass-env "+s.cli.KeyVariables[0])
		assert.Regexp(t, "(?i)invalid", signedOut.Words)

		_, err = s.run(modeltest.Refuse(http.StatusInternalServerError, "api_error", "Something broke."))
		refusal(t, err, agent.Passing)

		_, err = s.run(func(modeltest.Request) modeltest.Reply { panic(http.ErrAbortHandler) })
		refusal(t, err, agent.Passing)

		noCredit := modeltest.Refuse(http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota.")
		if s.cli.Name == api.RuntimeClaude {
			noCredit = modeltest.Refuse(http.StatusBadRequest, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")
		}
		_, err = s.run(noCredit)
		assert.Contains(t, refusal(t, err, agent.SignedOut).Remedy, "out of credit")

		_, err = s.run(modeltest.Refuse(http.StatusConflict, "invalid_request_error", "That is no request."))
		assert.ErrorContains(t, err, "That is no request.")
		assert.NotErrorAs(t, err, new(*agent.Refusal))

		s.job.Env = slices.DeleteFunc(s.job.Env, func(setting string) bool { return strings.Contains(setting, modeltest.Key) })
		if s.cli.Name == api.RuntimeCodex { // which tries all the same
			s.Then(modeltest.Refuse(http.StatusUnauthorized, "invalid_request_error", "Missing bearer."))
		}
		_, err = s.run()
		assert.Contains(t, refusal(t, err, agent.SignedOut).Remedy, s.cli.SignIn(""))

		s.job.Server.Token = "wrong"
		_, err = s.run()
		assert.ErrorContains(t, err, "couldn't connect to Intray's tools")

		s.runtime = s.cli.At("/usr/bin/false")
		_, err = s.run()
		assert.ErrorContains(t, err, "ended before it had finished (exit status 1)")
	})
}

func TestVersionIsTheOneTested(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		version, err := agent.Version(t.Context(), s.install.Path, s.install.Env)
		require.NoError(t, err)
		assert.Equal(t, s.cli.Tested, version)
	})
}

func refusal(t *testing.T, err error, reason agent.Reason) agent.Refusal {
	t.Helper()
	refusal, ok := errors.AsType[*agent.Refusal](err)
	require.True(t, ok, "not a refusal: %v", err)
	require.Equal(t, reason, refusal.Reason, refusal.Error())
	return *refusal
}
