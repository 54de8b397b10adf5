package worker

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/intray/intray/server/api"
)

// maxCause bounds the cause of a failure, which may quote a program.
const maxCause = 4 << 10

// Reasons to end an agent, beside the worker's own shutdown.
var (
	errFenced  = errors.New("the session is no longer this worker's")
	errStopped = errors.New("the server stopped the session")
)

// finishFor says how a session ended, from what its agent returned and the
// reason, if any, that it was interrupted. Work that was completed is reported
// whatever came after. It gives nil if the server needs no report.
func finishFor(output string, failure, interruption error) *api.Finish {
	finish := &api.Finish{Output: api.Clip(output, api.MaxText), Retake: true}
	switch {
	case failure == nil:
		finish.Outcome = api.StateDone
	case interruption == nil:
		finish.Outcome, finish.Result = api.StateFailed, sentence(failure)
	case errors.Is(interruption, errFenced):
		return nil
	case errors.Is(interruption, errStopped):
		finish.Outcome, finish.Result = api.StateStopped, "The session was stopped."
	default:
		finish.Outcome, finish.Result = api.StateReleased, "The worker shut down."
	}
	return finish
}

// sentence words an error for a person.
func sentence(err error) string {
	text := strings.TrimSpace(api.Clip(err.Error(), maxCause))
	first, size := utf8.DecodeRuneInString(text)
	text = string(unicode.ToUpper(first)) + text[size:]
	if !strings.ContainsAny(text[len(text)-1:], ".!?") {
		text += "."
	}
	return text
}
