package api

// Limits on what a request may carry. Past one, a call is refused with a
// message that names it; text from a process is clipped instead.
const (
	MaxTitle      = 300      // characters
	MaxKey        = 300      // characters
	MaxText       = 1 << 20  // bytes in a body, note, result or answer
	MaxOptions    = 9        // one for each number key
	MaxOptionText = 500      // characters
	MaxLogLine    = 64 << 10 // bytes
	MaxLogLines   = 1000     // lines in one call
	MaxPage       = 200      // rows
	DefaultPage   = 50       // rows
	MaxHoldMS     = 600_000  // how long an answer may be held

	// MaxRequest leaves room for three full texts in which JSON escapes every byte.
	MaxRequest = 20 << 20
)
