package api

import (
	"errors"
	"fmt"
	"net/http"
)

// Problem is a refusal, in the form of RFC 9457. The rules return it, the
// server sends it and the client returns it again.
type Problem struct { //nolint:errname // the RFC's name for it
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail" doc:"What went wrong and what to do about it."`
}

// Refuse makes a Problem. Its detail should say what to do.
func Refuse(status int, format string, args ...any) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

// Invalid refuses bad input with 422.
func Invalid(format string, args ...any) *Problem {
	return Refuse(http.StatusUnprocessableEntity, format, args...)
}

// Forbidden refuses with 403 what the credential may not do.
func Forbidden(format string, args ...any) *Problem {
	return Refuse(http.StatusForbidden, format, args...)
}

// Conflict refuses with 409 what the present state rules out.
func Conflict(format string, args ...any) *Problem {
	return Refuse(http.StatusConflict, format, args...)
}

// NotFound refuses with 404, naming the kind of thing that was asked for.
func NotFound(kind, id string) *Problem {
	return Refuse(http.StatusNotFound, "This workspace has no %s %.64q. Check the spelling and the workspace.", kind, id)
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus gives the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType gives the media type that a Problem is sent as.
func (p *Problem) ContentType(string) string { return "application/problem+json" }

// StatusOf gives the HTTP status of the Problem in err, or 0 if it holds none.
func StatusOf(err error) int {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status
	}
	return 0
}

// Final reports whether err is a refusal that the same call would meet again,
// also later or from a newer worker.
func Final(err error) bool {
	switch status := StatusOf(err); status {
	case http.StatusRequestTimeout, http.StatusLocked, http.StatusUpgradeRequired, http.StatusTooManyRequests:
		return false
	default:
		return status >= http.StatusBadRequest && status < http.StatusInternalServerError
	}
}
