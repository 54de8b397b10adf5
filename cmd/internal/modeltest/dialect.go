package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// TokensPerReply is what each reply but a refusal uses.
const TokensPerReply = inputTokens + outputTokens

const inputTokens, outputTokens = 100, 20

type object = map[string]any

// dialect is a provider's API, with the tools of the CLI that speaks it.
type dialect interface {
	system(body string) string
	toolResult(body string) string

	tool(call Reply) Reply // renames a call of one of Intray's tools
	shell(command string, escalated bool) Reply
	edit(path, line string) Reply

	// write sends a reply. The id is unique to it.
	write(w http.ResponseWriter, reply Reply, id string)
}

func writeEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", kind)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event)) // the agent may have been ended
	}
}

func writeError(w http.ResponseWriter, status int, details object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, encode(object{"type": "error", "error": details}))
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("modeltest: the script holds a value that is not JSON: %v", err))
	}
	return string(data)
}
