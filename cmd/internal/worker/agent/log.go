package agent

import (
	"encoding/json"
	"strings"

	"github.com/intray/intray/server/api"
)

// The log shows this much of a tool's input and of its result.
const (
	maxToolInput  = 1000
	maxToolOutput = 8 << 10
)

// LogCall adds a tool call to the log.
func (j Job) LogCall(tool, subject string) {
	j.Log(api.LogTool + api.Line(tool+" "+subject, maxToolInput))
}

// LogResult adds a tool's output to the log, if there is any.
func (j Job) LogResult(output string) {
	if output = api.Clip(strings.TrimRight(output, "\n"), maxToolOutput); output != "" {
		j.Log(api.LogOutput + strings.ReplaceAll(output, "\n", "\n"+api.LogOutput))
	}
}

// Subject gives the part of a tool's input that says most about the call.
func Subject(input json.RawMessage) string {
	var fields Object
	if json.Unmarshal(input, &fields) != nil || len(fields) == 0 {
		return ""
	}
	for _, name := range []string{"command", "file_path", "pattern", "url", "title"} {
		if text, ok := fields[name].(string); ok {
			return text
		}
	}
	return string(input)
}
