package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

type object = map[string]any

// Reply is the model's answer to one request. The steps of this package make them.
type Reply struct {
	text   string
	tool   string
	input  any
	status int
	kind   string // of error
}

// Say ends the turn with text.
func Say(text string) Step {
	return func(Request) Reply { return Reply{text: text} }
}

// Call calls a tool, such as "Bash" or "mcp__intray__ask". Its input may be nil.
func Call(tool string, input map[string]any) Step {
	if input == nil {
		input = object{}
	}
	return func(Request) Reply { return Reply{tool: tool, input: input} }
}

// Refuse answers with an API error, such as 401 "authentication_error".
func Refuse(status int, kind, message string) Step {
	return func(Request) Reply { return Reply{status: status, kind: kind, text: message} }
}

// Pause holds a step back: it closes reached, then waits for release to close.
func Pause(reached chan<- struct{}, release <-chan struct{}, step Step) Step {
	return func(request Request) Reply {
		close(reached)
		select {
		case <-release:
		case <-request.Done:
		}
		return step(request)
	}
}

func (r Reply) write(w http.ResponseWriter, number int) {
	if r.status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(r.status)
		_, _ = fmt.Fprint(w, encode(object{"type": "error", "error": object{"type": r.kind, "message": r.text}}))
		return
	}
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		start = object{"type": "tool_use", "id": fmt.Sprint("toolu_", number), "name": r.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.input)}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 20}
	message := object{"id": fmt.Sprint("msg_", number), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}

	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": start},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event)) // the agent may have been ended
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("modeltest: the script holds a value that is not JSON: %v", err))
	}
	return string(data)
}
