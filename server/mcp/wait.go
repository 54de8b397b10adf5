package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

// maxWait is in seconds. Claude Code gives up on a call after 60, and so do many proxies.
const maxWait = 50

type waitInput struct {
	ID      string `json:"id" jsonschema:"the item that you asked with"`
	After   string `json:"after,omitempty" jsonschema:"the id of the last answer that you have read"`
	Seconds *int   `json:"seconds,omitempty" jsonschema:"how long to wait; 50 by default and at most"`
}

func (s *Service) addWaitTool(server *sdk.Server) {
	add(server, &sdk.Tool{
		Name: "wait_for_answer", Annotations: reads,
		Description: "Wait up to 50 seconds for an answer to your ask. Only for an agent that Intray did not start, and so won't resume.",
	}, s.waitForAnswer)
}

func (s *Service) waitForAnswer(ctx context.Context, who auth.Principal, in waitInput) (any, error) {
	if who.Kind == auth.KindSession {
		return nil, api.Forbidden("Don't wait: end your turn, and you are resumed with the answer.")
	}
	query := api.AnswerQuery{After: in.After, Wait: maxWait}
	if in.Seconds != nil {
		query.Wait = min(max(*in.Seconds, 0), maxWait)
	}
	answers, err := s.Inbox.Answers(ctx, who, in.ID, query)
	if err != nil {
		return nil, err
	}
	if len(answers.Answers) > 0 {
		text, err := encode(answers)
		if len(text) > partBytes {
			text = "There is an answer, too long for this reply. Read it with get_item."
		}
		return text, err
	}
	it, err := s.Inbox.Get(ctx, who, in.ID)
	if it.Lane == api.LaneDone {
		return "The item is done, and no further answer is due. Read it with get_item.", err
	}
	return "No answer yet. Call again to go on waiting, or carry on and look later.", err
}
