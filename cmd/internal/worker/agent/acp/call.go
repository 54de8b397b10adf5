package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// call is a tool call. Each update gives only the fields that have changed.
type call struct {
	ID                        string `json:"toolCallId"`
	Name, Title, Kind, Status string
	RawInput                  json.RawMessage
	Locations                 []struct{ Path string }
	Content                   []struct {
		Content                struct{ Text string }
		Path, OldText, NewText string // of a diff
	}
	Meta struct {
		Gemini struct {
			MCP struct {
				Server string `json:"server_name"`
			}
		} `json:"gemini-cli"`
	} `json:"_meta"`
}

// track applies an update, logs what is new, and gives all that is known of the call.
func (c *conversation) track(raw json.RawMessage) call {
	var now call
	_ = json.Unmarshal(raw, &now) // what is missing is not shown, and not taken for harmless
	was, known := c.calls[now.ID]
	now.Name, now.Title, now.Kind = cmp.Or(now.Name, was.Name), cmp.Or(now.Title, was.Title), cmp.Or(now.Kind, was.Kind)
	if now.RawInput == nil {
		now.RawInput = was.RawInput
	}
	if now.Locations == nil {
		now.Locations = was.Locations
	}
	if now.Content == nil {
		now.Content = was.Content
	}
	if !known {
		c.job.LogCall(cmp.Or(now.Title, now.Kind), agent.Subject(now.RawInput))
	}
	c.calls[now.ID] = now
	if now.Status == "completed" || now.Status == "failed" {
		delete(c.calls, now.ID)
		for _, part := range now.Content {
			c.job.LogResult(part.Content.Text)
		}
	}
	return now
}

var ownTool = regexp.MustCompile(`^(mcp[_.]+)?` + agent.ToolServer + `[_./]+[a-z_]+$`)

// ours reports whether it calls a tool of these servers. The protocol doesn't say,
// and the title of any other kind of call may be the model's own words.
func (c call) ours(servers []agent.Connector) bool {
	name := cmp.Or(c.Name, c.Title)
	return cmp.Or(c.Kind, "other") == "other" && (ownTool.MatchString(name) || slices.ContainsFunc(servers, func(server agent.Connector) bool {
		return c.Meta.Gemini.MCP.Server == server.Name || strings.HasPrefix(c.Name, "mcp__"+server.Name+"__")
	}))
}

func (c call) paths() []string {
	var paths []string
	for _, location := range c.Locations {
		paths = append(paths, location.Path)
	}
	for _, part := range c.Content {
		if part.Path != "" {
			paths = append(paths, part.Path)
		}
	}
	return paths
}

// String shows all that the agent has said of the call.
func (c call) String() string {
	parts := []string{c.Title, string(c.RawInput)}
	for _, location := range c.Locations {
		parts = append(parts, location.Path)
	}
	for _, part := range c.Content {
		if parts = append(parts, part.Content.Text); part.Path != "" {
			parts = append(parts, fmt.Sprintf("%s before:\n%s\n%[1]s after:\n%[3]s", part.Path, part.OldText, part.NewText))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
