package api

import "time"

// TerminalsEvent goes to one person's streams: their observed sessions have changed.
const TerminalsEvent = "terminals"

// TerminalState is what an observed session is doing.
type TerminalState string

// The states of an observed session.
const (
	TerminalWorking  TerminalState = "working"
	TerminalWaiting  TerminalState = "waiting"  // for a permission or an answer
	TerminalFinished TerminalState = "finished" // with its turn
)

// TerminalReport is all that a hook says of a session that a person runs in their own terminal.
type TerminalReport struct {
	ID      string        `json:"id" pattern:"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$" doc:"The runtime's id for the session."`
	Runtime string        `json:"runtime" enum:"claude,codex"`
	Folder  string        `json:"folder" maxLength:"255" doc:"The name of the folder that it runs in, without its path."`
	State   TerminalState `json:"state" enum:"working,waiting,finished"`
	Ended   bool          `json:"ended,omitempty" doc:"The person has closed it, which clears its row."`
	At      time.Time     `json:"at" doc:"When this came to be, by the reporter's clock. A report that is no later than the last changes nothing."`
}

// Terminal is an observed session.
type Terminal struct {
	ID      string        `json:"id"`
	Runtime string        `json:"runtime" enum:"claude,codex"`
	Folder  string        `json:"folder"`
	State   TerminalState `json:"state" enum:"working,waiting,finished"`
	Since   time.Time     `json:"since" doc:"When it entered that state."`
	Agent   string        `json:"agent" doc:"The name of the token that reports it, which says on what machine it runs."`
	Resume  string        `json:"resume" doc:"The shell command that resumes it there."`
}

// Terminals is one person's observed sessions: waiting, then finished, then working.
type Terminals struct {
	Terminals []Terminal `json:"terminals" nullable:"false"`
}
