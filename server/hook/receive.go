package hook

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
)

const (
	path = "/hooks/"

	// A body must be read before its signature can be checked. Only a few large
	// ones are read at once, and the small ones that senders really send never wait.
	smallBody      = 1 << 20
	maxLargeBodies = 4
	bodyTimeout    = time.Minute
)

var (
	errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge, "The body is over the limit of %d MiB. Send less.", api.MaxDelivery>>20)
	errUnsigned = api.Refuse(http.StatusUnauthorized, "The delivery's signature is missing, wrong or too old. Give the sender this hook's present secret.")
)

// receive takes a delivery. Until it is verified, nothing is written.
func (s *Service) receive(c echo.Context) error {
	r := c.Request()
	if r.ContentLength > api.MaxDelivery {
		return errTooLarge
	}
	h, err := s.find(r.Context(), s.pool, c.Param("id"))
	if err != nil {
		return err
	}
	if h.ID == "" {
		return api.Refuse(http.StatusNotFound, "There is no hook at this address. Check it on the Webhooks page.")
	}
	if len(h.sealed) == 0 {
		return api.Refuse(http.StatusUnauthorized, "This hook was imported without its secret. Give it a new one on the Webhooks page.")
	}
	secret, err := s.vault.Open(h.place(), h.sealed)
	if err != nil {
		return err
	}
	return s.withBody(c, func(body []byte) error {
		if !h.source.Verify(r.Header, body, secret) {
			return errUnsigned
		}
		if h.archived {
			return api.Refuse(http.StatusLocked, "This hook's workspace is archived, so it takes no deliveries. An owner can restore it.")
		}
		return s.accept(c, h, body)
	})
}

func (s *Service) accept(c echo.Context, h hook, body []byte) error {
	r := c.Request()
	d := &delivery{
		hookID: h.ID, sealed: h.sealed, receipts: h.source.Receipts(r.Header, body),
		contentType: source.Line(r.Header.Get(echo.HeaderContentType), api.MaxKey), body: body,
	}
	payload := source.Parse(d.contentType, body)
	d.draft = h.source.Draft(h.Hook, h.source.Event(r.Header, payload), payload)
	entry, err := ledger.Do(r.Context(), s.ledger, ledger.Server(h.workspaceID), s.taking(d))
	if err != nil {
		return err
	}
	if entry.Outcome == api.DeliveryLimited {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(d.wait.Seconds()))))
		return api.Refuse(http.StatusTooManyRequests, "%s Send it again later, or replay it from the log.", entry.Detail)
	}
	return c.JSON(http.StatusOK, entry) // Linear takes any other status for a failure
}

// withBody reads a request's body, and counts a large one against the limit until use returns.
func (s *Service) withBody(c echo.Context, use func([]byte) error) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), bodyTimeout)
	defer cancel()
	connection := http.NewResponseController(c.Response())
	_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout)) // every real connection has deadlines
	from := http.MaxBytesReader(c.Response(), c.Request().Body, api.MaxDelivery)

	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(from, smallBody))
	if err == nil && body.Len() == smallBody {
		select {
		case s.large <- struct{}{}:
			defer func() { <-s.large }()
		case <-ctx.Done():
			return api.Refuse(http.StatusTooManyRequests, "The server is reading %d large bodies, which is the limit. Send this one again.", maxLargeBodies)
		}
		body.Grow(int(max(c.Request().ContentLength, 0)))
		_, err = body.ReadFrom(from)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return errTooLarge
	}
	if err != nil {
		return api.Refuse(http.StatusBadRequest, "The body did not arrive whole. Send it again.")
	}
	_ = connection.SetReadDeadline(time.Time{})
	return use(body.Bytes())
}
