package route

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// A reader must take a piece of its reply every stallTimeout, or it is cut off. That outlasts
// the time for a body, since net/http waits for an unread one before it sends the reply.
const (
	stallTimeout = BodyTimeout + time.Second
	replyPiece   = 256 << 10 // bytes
)

func cutStalled(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Writer = &pacedReply{ResponseWriter: c.Response().Writer}
		return next(c)
	}
}

// pacedReply gives each write a deadline, until the handler sets one of its own.
type pacedReply struct {
	http.ResponseWriter
	ownDeadline bool
}

func (w *pacedReply) Write(p []byte) (written int, err error) {
	for more := true; more; more = err == nil && written < len(p) {
		if !w.ownDeadline {
			_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout)) // every real connection has deadlines
		}
		var n int
		n, err = w.ResponseWriter.Write(p[written:min(len(p), written+replyPiece)])
		written += n
	}
	return written, err
}

func (w *pacedReply) SetWriteDeadline(at time.Time) error {
	w.ownDeadline = true
	return http.NewResponseController(w.ResponseWriter).SetWriteDeadline(at)
}

func (w *pacedReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }
