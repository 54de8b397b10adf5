package modeltest

import (
	"encoding/json"
	"strings"
)

// Request is what the agent sent to the model.
type Request struct {
	Conversation string          // Claude Code's session id
	Body         string          // the JSON as it came
	Done         <-chan struct{} // closed when the agent hangs up
}

type block struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
}

// content is written as a string or as a list of blocks.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, part := range c {
		texts[i] = part.Text
	}
	return strings.Join(texts, "\n")
}

type body struct {
	System   content `json:"system"`
	Messages []struct {
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`
}

func (r Request) decode() body {
	var decoded body
	_ = json.Unmarshal([]byte(r.Body), &decoded) // what is missing fails the test that looks for it
	return decoded
}

// System gives the system prompt.
func (r Request) System() string { return r.decode().System.text() }

// Tools names the tools that the model was offered.
func (r Request) Tools() []string {
	tools := r.decode().Tools
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}

// ToolResult gives the text of the latest tool result, or "" before the first.
func (r Request) ToolResult() string {
	var latest string
	for _, message := range r.decode().Messages {
		for _, part := range message.Content {
			if part.Type == "tool_result" {
				latest = part.Content.text()
			}
		}
	}
	return latest
}
