package notify

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/intray/intray/server/outbound"
)

// refusal is a failure to send that says what to do next. Any other is simply tried again.
type refusal struct {
	error
	final      bool // another attempt would fare no better
	gone       bool // nor would any other message to this channel
	retryAfter time.Duration
}

func refusalIn(err error) refusal {
	why, _ := errors.AsType[refusal](err)
	why.final = why.final || errors.Is(err, outbound.ErrRefused)
	return why
}

// judge reads an HTTP reply's status. Its body is never kept, since it may repeat what was sent.
func judge(response *http.Response) (why refusal, refused bool) {
	status := response.StatusCode
	return refusal{
		error: fmt.Errorf("the receiver answered %d %s", status, http.StatusText(status)),
		gone:  status == http.StatusGone, retryAfter: outbound.RetryAfter(response),
	}, status/100 != 2
}
