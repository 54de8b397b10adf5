package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/intray/intray/server/api"
)

func TestAnOutsideAgentWaitsForItsAnswerAndASessionDoesNot(t *testing.T) {
	t.Parallel()
	w := start(t)
	agent := connect(t, w.Agent())
	id := gjson.Get(agent.call("ask", args{"title": "Which store?"}, false), "id").Str
	assert.Contains(t, agent.call("wait_for_answer", args{"id": id, "seconds": 0}, false), "No answer yet")

	answered := make(chan error)
	go func() {
		_, err := w.Owner.Answer(t.Context(), id, api.NewAnswer{Text: "SQLite"})
		answered <- err
	}()
	first := gjson.Get(agent.call("wait_for_answer", args{"id": id}, false), "answers.0")
	require.NoError(t, <-answered)
	assert.Equal(t, "SQLite", first.Get("text").Str)
	assert.Contains(t, agent.call("wait_for_answer", args{"id": id, "after": first.Get("id").Str, "seconds": 0}, false), "The item is done")

	w.task("Choose a store")
	_, session := w.claim(w.Worker())
	assert.Contains(t, connect(t, session).call("wait_for_answer", args{"id": id}, true), "end your turn")
}
