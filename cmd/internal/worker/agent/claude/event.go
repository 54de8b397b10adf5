package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// event is a line of Claude Code's output, with the fields of every type in use here.
type event struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`

	MCPServers []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"mcp_servers"`
	PermissionMode string `json:"permissionMode"`

	Message  message `json:"message"`
	IsReplay bool    `json:"isReplay"`
	Parent   string  `json:"parent_tool_use_id"` // the call that started a subagent
	Partial  struct {
		Message message `json:"message"`
		Usage   tokens  `json:"usage"`
	} `json:"event"`

	RequestID string  `json:"request_id"`
	Request   request `json:"request"`

	Response struct {
		RequestID string                             `json:"request_id"`
		Response  struct{ Errors map[string]string } // by MCP server
	} `json:"response"`

	RateLimit rateLimit `json:"rate_limit_info"`
	Error     string    `json:"error"`

	IsError bool     `json:"is_error"`
	Status  int      `json:"api_error_status"`
	Result  string   `json:"result"`
	Errors  []string `json:"errors"`
	Cost    float64  `json:"total_cost_usd"`
}

type message struct {
	ID      string  `json:"id"`
	Content content `json:"content"`
	Usage   tokens  `json:"usage"`
}

// request is a prompt, on which Claude Code waits.
type request struct {
	Subtype string          `json:"subtype"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"input"`
}

type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	Content content         `json:"content"`
}

// content is written as a string or as a list of blocks.
type content []block

// UnmarshalJSON takes any other shape for no content, so that the rest of the
// event is still read.
func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
	} else {
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (b block) log(job agent.Job) {
	switch b.Type {
	case "text":
		job.Log(b.Text)
	case "tool_use":
		job.LogCall(strings.TrimPrefix(b.Name, toolPrefix), agent.Subject(b.Input))
	case "tool_result":
		parts := make([]string, len(b.Content))
		for i, part := range b.Content {
			parts[i] = cmp.Or(part.Text, "["+part.Type+"]")
		}
		job.LogResult(strings.Join(parts, "\n"))
	}
}
