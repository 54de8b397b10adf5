package route

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// How long a body may take to arrive.
const (
	BodyTimeout   = time.Minute
	UploadTimeout = 10 * time.Minute
)

var errEncoded = api.Refuse(http.StatusUnsupportedMediaType, "The server takes no compressed bodies. Send this one without Content-Encoding.")

// admit gives every body a deadline, even one that no handler reads, and takes back its room at the end.
func (m *room) admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if r.ContentLength == 0 {
			return next(c)
		}
		Allow(c, BodyTimeout)
		if encoding := r.Header.Get(echo.HeaderContentEncoding); encoding != "" && !strings.EqualFold(encoding, "identity") {
			return errEncoded
		}
		s := &stay{room: m}
		defer func() {
			if _, read := c.Request().Body.(wholeBody); read {
				c.Request().Body = http.NoBody // or echo's pool of contexts would keep it
			}
			s.shrink(0)
		}()
		c.Set(stayKey, s)
		return next(c)
	}
}

// Allow gives the rest of a request's body this long to arrive. net/http lifts the deadline at the body's end.
func Allow(c echo.Context, timeout time.Duration) {
	if _, read := c.Request().Body.(wholeBody); !read && c.Request().ContentLength != 0 {
		_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(timeout)) // every real connection has deadlines
	}
}

// Body is a kind of request body that is read whole.
type Body struct {
	Limit    int64
	Timeout  time.Duration
	TooLarge error
}

// Read gives a request's body once there is room for it, and leaves it to be read again.
func (b Body) Read(c echo.Context, sender string) ([]byte, error) {
	r := c.Request()
	if r.ContentLength > b.Limit {
		return nil, b.TooLarge
	}
	if whole, read := r.Body.(wholeBody); read || r.ContentLength == 0 {
		return whole.content, nil
	}
	var content []byte
	size := r.ContentLength
	if size < 0 { // it counts as the largest, unless it ends soon
		var err error
		if content, err = io.ReadAll(io.LimitReader(r.Body, smallBody+1)); err != nil {
			return nil, cutShort(err)
		}
		if size = b.Limit; len(content) <= smallBody {
			return SetBody(r, content), nil
		}
	}
	if err := Hold(c, sender, size); err != nil {
		return nil, err
	}
	Allow(c, b.Timeout)
	buffer := bytes.NewBuffer(content)
	buffer.Grow(int(max(r.ContentLength, 0)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(r.Body, b.Limit+1-int64(len(content)))); err != nil {
		return nil, cutShort(err)
	}
	if int64(buffer.Len()) > b.Limit {
		return nil, b.TooLarge
	}
	c.Get(stayKey).(*stay).shrink(int64(buffer.Len()))
	return SetBody(r, buffer.Bytes()), nil
}

// SetBody puts content in the place of a body that has been read, and returns it.
func SetBody(r *http.Request, content []byte) []byte {
	r.Body, r.ContentLength = wholeBody{bytes.NewReader(content), content}, int64(len(content))
	return content
}

type wholeBody struct {
	*bytes.Reader
	content []byte
}

func (wholeBody) Close() error { return nil }

func cutShort(err error) error {
	status := http.StatusBadRequest
	if errors.Is(err, os.ErrDeadlineExceeded) {
		status = http.StatusRequestTimeout
	}
	return api.Refuse(status, "The request's body did not arrive whole, or not in time. Send it again.")
}

// Sender names whose share of the room a caller's request takes.
func Sender(c echo.Context) string {
	who := Caller(c.Request().Context())
	return cmp.Or(who.WorkspaceID, who.PersonID)
}
