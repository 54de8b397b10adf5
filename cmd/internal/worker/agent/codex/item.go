package codex

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// item is a step of a turn, with the fields of every type in use here.
type item struct {
	ID, Type string

	Text      string // of an agentMessage
	Questions []struct {
		Title   string
		Options []string
	}

	Content json.RawMessage // of a userMessage

	Command          string // of a commandExecution
	AggregatedOutput string

	Changes patch // of a fileChange

	Tool      string // of an mcpToolCall
	Arguments json.RawMessage
	Result    struct{ Content []struct{ Text string } }
	Error     struct{ Message string }

	Query string // of a webSearch
}

type patch []struct {
	Path, Diff string
	Kind       struct {
		Type     string
		MovePath string `json:"move_path"`
	}
}

// paths lists the files that the patch touches.
func (p patch) paths() []string {
	var paths []string
	for _, change := range p {
		paths = append(paths, change.Path)
		if change.Kind.MovePath != "" {
			paths = append(paths, change.Kind.MovePath)
		}
	}
	return paths
}

// String shows all of the patch. Its files come first, where a diff can't hide one.
func (p patch) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Files: %q\n", p.paths())
	for _, change := range p {
		fmt.Fprintf(&text, "\n%s %s\n%s", change.Kind.Type, change.Path, change.Diff)
	}
	return text.String()
}

func (i item) logStart(job agent.Job) {
	switch i.Type {
	case "commandExecution":
		job.LogCall("Bash", script(i.Command))
	case "fileChange":
		job.LogCall("Edit", strings.Join(i.Changes.paths(), " "))
	case "mcpToolCall":
		job.LogCall(i.Tool, agent.Subject(i.Arguments))
	}
}

func (i item) logEnd(job agent.Job) {
	switch i.Type {
	case "agentMessage":
		job.Log(i.Text)
	case "webSearch":
		job.LogCall("WebSearch", i.Query)
	default:
		job.LogResult(i.AggregatedOutput + i.Error.Message)
		for _, part := range i.Result.Content {
			job.LogResult(part.Text)
		}
	}
}

var systemShell = regexp.MustCompile(`^/(usr/)?bin/(ba|da|z)?sh -c `)

// script takes a command line out of the shell that Codex wraps it in. The model
// can choose the shell, so any but the system's stays in view.
func script(command string) string {
	if systemShell.MatchString(command) {
		if words, err := shell.Fields(command, func(string) string { return "" }); err == nil && len(words) == 3 {
			return words[2]
		}
	}
	return command
}
