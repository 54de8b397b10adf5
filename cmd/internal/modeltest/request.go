package modeltest

import (
	"encoding/json"
	"strings"
)

// Request is what the agent sent to the model.
type Request struct {
	Conversation string          // the CLI's id for it
	Credential   string          // the key or token
	Body         string          // the JSON as it came
	Done         <-chan struct{} // closed when the agent hangs up

	dialect dialect
}

// System gives the system prompt.
func (r Request) System() string { return r.dialect.system(r.Body) }

// ToolResult gives the text of the latest tool result, or "" before the first.
func (r Request) ToolResult() string { return r.dialect.toolResult(r.Body) }

// Tools names the tools that Claude Code offered the model.
func (r Request) Tools() []string {
	var names []string
	for _, tool := range decode[struct{ Tools []struct{ Name string } }](r.Body).Tools {
		names = append(names, tool.Name)
	}
	return names
}

type block struct {
	Type, Text string
	Content    content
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

func decode[T any](body string) (decoded T) {
	_ = json.Unmarshal([]byte(body), &decoded) // what is missing fails the test that looks for it
	return decoded
}
