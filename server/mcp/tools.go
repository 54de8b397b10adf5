package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// What a tool does. Clients take one that doesn't say for destructive and as reaching the outside world, and ask before each call.
var (
	reads    = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds     = &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	rewrites = &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)}
)

type option struct {
	Text        string     `json:"text" jsonschema:"the choice, in a few words"`
	Recommended bool       `json:"recommended,omitempty" jsonschema:"true on exactly one option"`
	Action      api.Action `json:"action,omitempty" jsonschema:"reply (the default), merge if picking it lands your work, or close if picking it ends the task"`
}

func options(given []option) []api.Option {
	converted := make([]api.Option, len(given))
	for i, o := range given {
		converted[i] = api.Option(o)
	}
	return converted
}

type askInput struct {
	Title   string   `json:"title" jsonschema:"the question, in one line"`
	Body    string   `json:"body,omitempty" jsonschema:"Markdown: one opening sentence, your recommendation, and the cost of being wrong"`
	Options []option `json:"options,omitempty" jsonschema:"two to five choices"`
	Kind    api.Kind `json:"kind,omitempty" jsonschema:"question (the default), or review for finished work"`
	Key     string   `json:"key,omitempty" jsonschema:"a name for a decision that other tasks may need too; the same key and options make one row"`
}

type createInput struct {
	Title    string       `json:"title" jsonschema:"one line"`
	Body     string       `json:"body,omitempty" jsonschema:"Markdown"`
	Kind     api.Kind     `json:"kind,omitempty" jsonschema:"task (the default), question, review or digest"`
	Project  string       `json:"project,omitempty" jsonschema:"a project's slug; your task's by default"`
	Parent   string       `json:"parent,omitempty" jsonschema:"an item's id; in a session it is always your task"`
	Priority api.Priority `json:"priority,omitempty" jsonschema:"urgent, high, medium (the default) or low"`
	Options  []option     `json:"options,omitempty" jsonschema:"choices, for a question or a review"`
	Key      string       `json:"key,omitempty" jsonschema:"while an item with this key is open, you get that one back"`
	Agent    string       `json:"agent,omitempty" jsonschema:"a named agent to hand the task to; see list_agents"`
	After    []string     `json:"after,omitempty" jsonschema:"ids of items that must finish before this task starts"`
}

type updateInput struct {
	ID      string      `json:"id,omitempty" jsonschema:"the item; your own task by default"`
	Title   *string     `json:"title,omitempty"`
	Body    *string     `json:"body,omitempty" jsonschema:"Markdown"`
	Note    *string     `json:"note,omitempty" jsonschema:"progress so far, in Markdown"`
	Result  *string     `json:"result,omitempty" jsonschema:"the outcome in Markdown, its first sentence the whole news"`
	Status  *api.Status `json:"status,omitempty" jsonschema:"open, blocked or done; done withdraws an ask"`
	Options *[]option   `json:"options,omitempty" jsonschema:"choices that replace the item's"`
}

// receipt is the reply to a write: the row, without the texts that the agent has just sent.
type receipt struct {
	api.Row
	Message string        `json:"message,omitempty"`
	Refused []api.Refusal `json:"refused,omitempty"`
	Advice  []api.Advice  `json:"advice,omitempty"`
}

func (s *Service) addTools(server *sdk.Server) {
	add(server, &sdk.Tool{Name: "get_brief", Annotations: adds, Description: "Read how to work here, your task, its thread and the answers to act on. Call it first, and again when told of a new answer."}, s.getBrief)
	add(server, &sdk.Tool{Name: "list_items", Annotations: reads, Description: "List the workspace's rows. The lane inbox holds what is waiting on people."}, s.listItems)
	add(server, &sdk.Tool{Name: "get_item", Annotations: reads, Description: "Read one item with its texts and its answers."}, s.getItem)
	add(server, &sdk.Tool{Name: "list_agents", Annotations: reads, Description: "List the named agents that you can hand a task to, each with the start of its instructions."}, s.listAgents)
	add(server, &sdk.Tool{Name: "create_item", Annotations: adds, Description: "File an item. A task that you file is a proposal, and runs once a person approves it."}, s.createItem)
	add(server, &sdk.Tool{Name: "update_item", Annotations: rewrites, Description: "Change your task, or an item that you filed. Fields that are refused are named, and the rest land."}, s.updateItem)
	add(server, &sdk.Tool{Name: "ask", Annotations: adds, Description: "Put one decision to the team. It returns at once: carry on or end your turn, and you are resumed with the answer."}, s.ask)
	s.addWaitTool(server)
}

func (s *Service) createItem(ctx context.Context, who auth.Principal, in createInput) (any, error) {
	return s.file(ctx, who, api.NewItem{
		Title: in.Title, Body: in.Body, Kind: in.Kind, Project: in.Project, Parent: in.Parent,
		Priority: in.Priority, Options: options(in.Options), Key: in.Key, After: in.After, Agent: in.Agent,
	})
}

func (s *Service) ask(ctx context.Context, who auth.Principal, in askInput) (any, error) {
	kind := cmp.Or(in.Kind, api.KindQuestion)
	if kind != api.KindQuestion && kind != api.KindReview {
		return nil, api.Invalid("An ask's kind is question or review.")
	}
	filed, err := s.file(ctx, who, api.NewItem{Title: in.Title, Body: in.Body, Kind: kind, Options: options(in.Options), Key: in.Key})
	if who.Kind == auth.KindSession {
		filed.Message += "Don't wait: do what doesn't depend on the answer, then end your turn."
	} else {
		filed.Message += "Carry on with what doesn't depend on it, then call wait_for_answer."
	}
	return filed, err
}

func (s *Service) file(ctx context.Context, who auth.Principal, in api.NewItem) (receipt, error) {
	filed, err := s.Inbox.File(ctx, who, in)
	reply := receipt{Row: filed.Row, Advice: filed.Advice}
	if filed.Repeat {
		reply.Message = "This row was open already, and has your text in its thread. "
	}
	return reply, err
}

func (s *Service) updateItem(ctx context.Context, who auth.Principal, in updateInput) (any, error) {
	id, err := target(who, in.ID)
	if err != nil {
		return nil, err
	}
	patch := api.Patch{Title: in.Title, Body: in.Body, Note: in.Note, Result: in.Result, Status: in.Status}
	if in.Options != nil {
		patch.Options = new(options(*in.Options))
	}
	patched, err := s.Inbox.Patch(ctx, who, id, patch)
	return receipt{Row: patched.Item.Row, Refused: patched.Refused, Advice: patched.Advice}, err
}

// target gives the item that a call names, or else the session's own task.
func target(who auth.Principal, id string) (string, error) {
	if id = cmp.Or(id, item.TaskOf(access.Actor(who))); id == "" {
		return "", api.Invalid("Give the item's id.")
	}
	return id, nil
}
