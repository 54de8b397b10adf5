package claude

import (
	"context"
	"encoding/json"
	"io"
)

const (
	openingPrompt = "Call the get_brief tool of the intray server, then do what the brief says."
	answerPrompt  = "A person has answered. Call the get_brief tool of the intray server again and act on the answer."

	// inputBacklog is how many signals may wait while a write blocks. Claude Code
	// has only a few prompts outstanding at a time.
	inputBacklog = 256
)

// input owns Claude Code's stdin, whose closing is what makes it exit.
type input struct {
	answered <-chan struct{}
	signals  chan signal
}

// signal is what the reader of events tells the writer, in the order it happened.
type signal struct {
	reply      object // to send
	promptRead bool
	turnOver   bool
}

// send reports false if Claude Code has stopped reading.
func (in input) send(s signal) bool {
	select {
	case in.signals <- s:
		return true
	default:
		return false
	}
}

// write goes on until a turn ends with no prompt left unread. While one is unread
// a new answer needs no other, since that one leads to get_brief as well.
func (in input) write(ctx context.Context, stdin io.Writer) {
	encoder := json.NewEncoder(stdin)
	unread := true
	err := encoder.Encode(prompt(openingPrompt))
	for err == nil {
		select {
		case <-ctx.Done():
			return
		case <-in.answered:
			if !unread {
				unread, err = true, encoder.Encode(prompt(answerPrompt))
			}
		case s := <-in.signals:
			switch {
			case s.reply != nil:
				err = encoder.Encode(s.reply)
			case s.promptRead:
				unread = false
			case s.turnOver && !unread:
				return
			}
		}
	}
}

func prompt(text string) object {
	return object{"type": "user", "message": object{"role": "user", "content": text}}
}

// controlReply answers a request from Claude Code, which waits until it has one.
func controlReply(e event, rules permissions) object {
	response := object{"subtype": "error", "request_id": e.RequestID, "error": "Intray doesn't support this request."}
	if e.Request.Subtype == "can_use_tool" {
		decision := object{"behavior": "allow"}
		if reason := rules.refusal(e.Request.ToolName); reason != "" {
			decision = object{"behavior": "deny", "message": reason}
		}
		response = object{"subtype": "success", "request_id": e.RequestID, "response": decision}
	}
	return object{"type": "control_response", "response": response}
}
