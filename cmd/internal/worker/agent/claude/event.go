package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	// maxEvent bounds a line of Claude Code's output. Only a tool's result, such as
	// an image, comes near it.
	maxEvent = 16 << 20

	// The log shows this much of a tool's input and of its result.
	maxToolInput  = 1000
	maxToolOutput = 8 << 10
)

// event is a line of Claude Code's output, with the fields of every type in use here.
type event struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`

	MCPServers []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"mcp_servers"`

	Message struct {
		Content content `json:"content"`
	} `json:"message"`
	IsReplay bool `json:"isReplay"`

	RequestID string `json:"request_id"`
	Request   struct {
		Subtype  string `json:"subtype"`
		ToolName string `json:"tool_name"`
	} `json:"request"`

	Error       string `json:"error"`
	ErrorStatus int    `json:"error_status"`

	IsError bool     `json:"is_error"`
	Result  string   `json:"result"`
	Errors  []string `json:"errors"`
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

// logText gives the block as the log shows it, or "" if the log leaves it out.
func (b block) logText() string {
	switch b.Type {
	case "text":
		return b.Text
	case "tool_use":
		call := strings.TrimPrefix(b.Name, "mcp__"+serverName+"__") + " " + api.Clip(b.subject(), maxToolInput)
		return api.LogTool + strings.Join(strings.Fields(call), " ")
	case "tool_result":
		parts := make([]string, len(b.Content))
		for i, part := range b.Content {
			parts[i] = cmp.Or(part.Text, "["+part.Type+"]")
		}
		output := api.Clip(strings.TrimRight(strings.Join(parts, "\n"), "\n"), maxToolOutput)
		return api.LogOutput + strings.ReplaceAll(output, "\n", "\n"+api.LogOutput)
	default:
		return ""
	}
}

// subject is the part of a tool's input that says most about the call.
func (b block) subject() string {
	var input map[string]any
	if json.Unmarshal(b.Input, &input) != nil || len(input) == 0 {
		return ""
	}
	for _, field := range []string{"command", "file_path", "pattern", "url", "title"} {
		if text, ok := input[field].(string); ok {
			return text
		}
	}
	return string(b.Input)
}
