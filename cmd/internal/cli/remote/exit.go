package remote

import "fmt"

// The exit codes, which scripts depend on.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitNeedsPerson = 3
	ExitTimeout     = 124 // as timeout(1) has it
	ExitInterrupted = 130 // as a shell has it
)

// ExitError is an error that has an exit code of its own.
type ExitError struct {
	Code    int
	Message string
}

func (e *ExitError) Error() string { return e.Message }

func exit(code int, format string, args ...any) error {
	return &ExitError{Code: code, Message: fmt.Sprintf(format, args...)}
}
