package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// pollPrefix starts the ids of the calls that wait on a slow command.
const pollPrefix = "poll_"

// openai is the Responses API, for Codex.
type openai struct{}

type responsesBody struct {
	Input []struct {
		Role            string
		CallID          string `json:"call_id"`
		Content, Output content
	}
}

func (openai) system(body string) (text string) {
	for _, item := range decode[responsesBody](body).Input {
		if item.Role == "developer" {
			text += item.Content.text() + "\n"
		}
	}
	return text
}

func (openai) toolResult(body string) (latest string) {
	for _, item := range decode[responsesBody](body).Input {
		switch {
		case item.Output == nil:
		case strings.HasPrefix(item.CallID, "call_"+pollPrefix):
			latest += item.Output.text()
		default:
			latest = item.Output.text()
		}
	}
	return latest
}

var stillRunning = regexp.MustCompile(`(?m)^Process running with session ID (\d+)`)

// poll waits on for a command that Codex has handed back unfinished, as a model
// would. That way a script is the same however slow the machine is.
func (openai) poll(body string) (Reply, bool) {
	input := decode[responsesBody](body).Input
	if len(input) == 0 {
		return Reply{}, false
	}
	match := stillRunning.FindStringSubmatch(input[len(input)-1].Output.text())
	if match == nil {
		return Reply{}, false
	}
	return Reply{tool: "write_stdin", input: object{"session_id": json.Number(match[1]), "yield_time_ms": 30_000}}, true
}

func (openai) tool(call Reply) Reply {
	call.namespace = "mcp__intray"
	return call
}

func (openai) shell(command string, escalated bool) Reply {
	input := object{"cmd": command, "yield_time_ms": 30_000}
	if escalated {
		input["sandbox_permissions"], input["justification"] = "require_escalated", "It needs more."
	}
	return Reply{tool: "exec_command", input: input}
}

func (openai) edit(path, line string) Reply {
	return Reply{tool: "apply_patch", input: "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch"}
}

func (openai) write(w http.ResponseWriter, r Reply, id string) {
	details := object{"type": r.kind, "code": r.kind, "message": r.text}
	if !r.resets.IsZero() {
		details["resets_at"] = r.resets.Unix()
		for name, value := range (object{"used-percent": r.used * 100, "window-minutes": 300, "reset-at": r.resets.Unix()}) {
			w.Header().Set("X-Codex-Primary-"+name, fmt.Sprint(value))
		}
	}
	if r.second {
		w.Header().Set("X-Codex-Other-Primary-Used-Percent", "1")
	}
	if r.status != 0 {
		writeError(w, r.status, details)
		return
	}
	item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []object{{"type": "output_text", "text": r.text}}}
	if text, freeform := r.input.(string); freeform {
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": r.tool, "input": text}
	} else if r.tool != "" {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": r.tool, "arguments": encode(r.input)}
	}
	if r.namespace != "" {
		item["namespace"] = r.namespace
	}
	usage := object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": TokensPerReply}
	writeEvents(w,
		object{"type": "response.created", "response": object{"id": "resp_" + id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}},
	)
}
