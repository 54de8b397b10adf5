package mcp

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

// partBytes is the most text in one reply. Agent CLIs refuse or divert a tool
// result of about 25,000 tokens, and dense text has as many in this size.
const partBytes = 24_000

const listedRows = 20

type briefInput struct {
	Offset int `json:"offset,omitempty" jsonschema:"where to go on reading a long brief"`
}

type listInput struct {
	Lane   api.Lane `json:"lane,omitempty" jsonschema:"inbox, working, later or done; all by default"`
	Q      string   `json:"q,omitempty" jsonschema:"words to find in titles and threads"`
	Limit  int      `json:"limit,omitempty" jsonschema:"up to 200; 20 by default"`
	Cursor string   `json:"cursor,omitempty" jsonschema:"the next of the page before"`
}

type getInput struct {
	ID     string `json:"id,omitempty" jsonschema:"the item; your own task by default"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on reading a long item"`
}

func (s *Service) getBrief(ctx context.Context, who auth.Principal, in briefInput) (any, error) {
	if who.Kind != auth.KindSession {
		workspace, err := s.Settings.Get(ctx, who)
		return workspace.Guide + "\nYou were not started by Intray, so you have no task here and won't be resumed. Read the answers to what you file with get_item.\n", err
	}
	// Only the first part takes in new answers, so that the text holds still while it is read.
	text, err := s.Queue.Brief(ctx, who, in.Offset == 0)
	if err != nil {
		return nil, err
	}
	return part(text, in.Offset, "get_brief")
}

func (s *Service) listItems(ctx context.Context, who auth.Principal, in listInput) (any, error) {
	return s.Inbox.List(ctx, who, api.ListQuery{Lane: in.Lane, Q: in.Q, Limit: cmp.Or(in.Limit, listedRows), Cursor: in.Cursor})
}

func (s *Service) listAgents(ctx context.Context, who auth.Principal, _ struct{}) (any, error) {
	all, err := s.Agents.List(ctx, who)
	roles := map[string]string{}
	for _, a := range all.Agents {
		roles[a.Name] = api.Clip(a.Instructions, 300)
	}
	return roles, err
}

func (s *Service) getItem(ctx context.Context, who auth.Principal, in getInput) (any, error) {
	id, err := target(who, in.ID)
	if err != nil {
		return nil, err
	}
	var whole struct {
		api.Answers
		api.Item
	}
	if whole.Item, err = s.Inbox.Get(ctx, who, id); err != nil {
		return nil, err
	}
	if whole.Answers, err = s.Inbox.Answers(ctx, who, id, api.AnswerQuery{}); err != nil {
		return nil, err
	}
	text, err := encode(whole)
	if err != nil {
		return nil, err
	}
	return part(text, in.Offset, "get_item")
}

// part gives the text from an offset, and says how to get the rest if it is too long for one reply.
func part(text string, offset int, tool string) (string, error) {
	if offset < 0 || offset > len(text) {
		return "", api.Invalid("The offset must be from 0 to %d.", len(text))
	}
	end := offset + partBytes
	if end >= len(text) {
		return text[offset:], nil
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s\n\n[%d bytes remain. Call %s with offset %d to read on.]", text[offset:end], len(text)-end, tool, end), nil
}
