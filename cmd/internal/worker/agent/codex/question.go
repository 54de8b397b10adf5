package codex

import (
	"context"
	"encoding/json"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
)

// fileQuestions takes the question tool that waits for a reply.
func (c *conversation) fileQuestions(request rpc.Message) {
	var params struct{ Questions []agent.Choice }
	_ = json.Unmarshal(request.Params, &params) // then there is no question, and the model is told so
	c.peer.Await(func(ctx context.Context) func() {
		answers, outcome := agent.Object{}, c.job.File(ctx, agent.Questions(params.Questions))
		for _, asked := range params.Questions {
			answers[asked.ID] = agent.Object{"answers": []string{outcome}}
		}
		return func() { c.peer.Reply(request, agent.Object{"answers": answers}) }
	})
}

// fileMessage takes the question tool that doesn't wait. It files the ask before
// reading on, so that the session can't end without it.
func (c *conversation) fileMessage(message item) {
	questions := make([]agent.Question, len(message.Questions))
	for i, asked := range message.Questions {
		questions[i] = agent.Question{Text: asked.Title, Options: asked.Options}
	}
	if outcome := c.job.File(c.peer.Context(), questions); outcome != agent.Filed {
		c.steer("That question reached nobody. Use the ask tool of the intray server instead.", "", nil)
	}
}
