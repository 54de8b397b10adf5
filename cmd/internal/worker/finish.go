package worker

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/intray/intray/server/api"
)

// maxCause bounds the cause of a failure, which may quote a program.
const maxCause = 4 << 10

// errFenced ends an agent whose session needs no finish.
var errFenced = errors.New("the session is no longer this worker's")

// endingError is a reason to end a session that is no failure of the task's.
type endingError struct{ api.Finish }

func (e *endingError) Error() string { return e.Result }

func release(cause string) error {
	return &endingError{api.Finish{Outcome: api.StateReleased, Result: cause}}
}

func stop(cause string) error {
	return &endingError{api.Finish{Outcome: api.StateStopped, Result: cause}}
}

// failStep ends a session at a step that trying again won't get past.
func failStep(step api.Step, cause, output string) error {
	return &endingError{api.Finish{Outcome: api.StateFailed, Result: cause, Failure: &api.Failure{Step: step, Output: output}}}
}

var (
	errStopped = stop("The session was stopped.")
	errParked  = &endingError{api.Finish{Outcome: api.StateReleased, Park: true, Result: "The session is parked until its permission request is answered."}}
)

// finishFor says how a session ended, from what its agent returned and the
// reason, if any, that it was interrupted. Work that was completed is reported
// whatever came after. It gives nil if the server needs no report.
func (s *session) finishFor(output string, failure, interruption error) *api.Finish {
	var finish api.Finish
	ending, isEnding := errors.AsType[*endingError](cmp.Or(interruption, failure))
	switch {
	case failure == nil:
		finish.Outcome, finish.Landed, finish.Pull = api.StateDone, s.landed, s.pull
	case isEnding:
		finish = ending.Finish
	case errors.Is(interruption, errFenced):
		return nil
	case interruption != nil:
		finish.Outcome, finish.Result = api.StateReleased, "The worker shut down."
	case s.lease.everLapsed(): // a sleep or an outage breaks an agent's connections
		finish.Outcome, finish.Result = api.StateReleased, "The agent failed after the worker had been out of touch. "+sentence(failure)
	default:
		finish.Outcome, finish.Result = api.StateFailed, sentence(failure)
	}
	finish.Result, finish.Output = s.mask.Log(s.redact(finish.Result)), api.Clip(s.redact(output), api.MaxText)
	if finish.Failure != nil {
		finish.Failure.Output = api.Clip(s.mask.Log(finish.Failure.Output), api.MaxOutput)
	}
	finish.Retake, finish.Usage = true, s.usage.Load()
	return &finish
}

// warn puts what a person must know about the work at the head of its result.
func (s *session) warn(ctx context.Context, finish *api.Finish, warning string) {
	if warning = s.redact(warning); finish.Outcome != api.StateDone {
		finish.Result += " " + warning
		return
	}
	finish.Output = api.Clip(warning+"\n\n"+finish.Output, api.MaxText)
	// A result that the agent wrote itself would stand in place of its last words.
	if task, err := s.asAgent.Get(ctx, s.claim.Item.ID); err == nil && task.Result != s.claim.Item.Result {
		finish.Result = api.Clip(warning+"\n\n"+task.Result, api.MaxText)
	}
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
