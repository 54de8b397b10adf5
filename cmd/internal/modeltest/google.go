package modeltest

import "net/http"

// google is the Gemini API, for Gemini CLI.
type google struct{}

func (google) system(body string) string {
	return decode[struct{ SystemInstruction struct{ Parts content } }](body).SystemInstruction.Parts.text()
}

func (google) toolResult(body string) (latest string) {
	type part struct {
		FunctionResponse *struct {
			Response struct{ Output, Error string }
		}
	}
	for _, message := range decode[struct{ Contents []struct{ Parts []part } }](body).Contents {
		for _, part := range message.Parts {
			if result := part.FunctionResponse; result != nil {
				latest = result.Response.Output + result.Response.Error
			}
		}
	}
	return latest
}

func (google) tool(call Reply) Reply {
	return Reply{tool: "mcp_intray_" + call.tool, input: call.input}
}

func (google) shell(command string, _ bool) Reply {
	return Reply{tool: "run_shell_command", input: object{"command": command}}
}

func (google) edit(path, line string) Reply {
	return Reply{tool: "write_file", input: object{"file_path": path, "content": line + "\n"}}
}

func (google) write(w http.ResponseWriter, r Reply, _ string) {
	if r.status != 0 {
		writeError(w, r.status, object{"code": r.status, "status": r.kind, "message": r.text})
		return
	}
	part := object{"text": r.text}
	if r.tool != "" {
		part = object{"functionCall": object{"name": r.tool, "args": r.input}}
	}
	writeEvents(w, object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": TokensPerReply},
	})
}
