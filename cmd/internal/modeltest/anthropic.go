package modeltest

import (
	"fmt"
	"net/http"
)

// anthropic is the Messages API, for Claude Code.
type anthropic struct{}

func (anthropic) system(body string) string {
	return decode[struct{ System content }](body).System.text()
}

func (anthropic) toolResult(body string) (latest string) {
	for _, message := range decode[struct{ Messages []block }](body).Messages {
		for _, part := range message.Content {
			if part.Type == "tool_result" {
				latest = part.Content.text()
			}
		}
	}
	return latest
}

func (anthropic) tool(call Reply) Reply {
	return Reply{tool: "mcp__intray__" + call.tool, input: call.input}
}

func (anthropic) shell(command string, escalated bool) Reply {
	return Reply{tool: "Bash", input: object{"command": command, "dangerouslyDisableSandbox": escalated, "timeout": 600_000}}
}

func (anthropic) edit(path, line string) Reply {
	return Reply{tool: "Write", input: object{"file_path": path, "content": line + "\n"}}
}

func (anthropic) write(w http.ResponseWriter, r Reply, id string) {
	if !r.resets.IsZero() {
		status := "allowed"
		if r.status != 0 {
			status = "rejected"
		}
		for name, value := range (object{
			"status": status, "reset": r.resets.Unix(), "representative-claim": "five_hour",
			"5h-status": status, "5h-reset": r.resets.Unix(), "5h-utilization": r.used,
		}) {
			w.Header().Set("Anthropic-Ratelimit-Unified-"+name, fmt.Sprint(value))
		}
	}
	if r.status != 0 {
		writeError(w, r.status, object{"type": r.kind, "message": r.text})
		return
	}
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		start = object{"type": "tool_use", "id": "toolu_" + id, "name": r.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.input)}, "tool_use"
	}
	message := object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{},
		"usage": object{"input_tokens": inputTokens, "output_tokens": 1},
	}
	writeEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": outputTokens}},
		object{"type": "message_stop"},
	)
}
