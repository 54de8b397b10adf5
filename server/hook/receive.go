package hook

import (
	"math"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

const path = "/hooks/"

var (
	errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge, "The body is over the limit of %d MiB. Send less.", api.MaxDelivery>>20)
	errUnsigned = api.Refuse(http.StatusUnauthorized, "The delivery's signature is missing, wrong or too old. Give the sender this hook's present secret.")

	deliveryBody = route.Body{Limit: api.MaxDelivery, Timeout: route.BodyTimeout, TooLarge: errTooLarge}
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
	body, err := deliveryBody.Read(c, h.ID)
	switch {
	case err != nil:
		return err
	case !h.source.Verify(r.Header, body, secret):
		return errUnsigned
	case h.archived:
		return api.Refuse(http.StatusLocked, "This hook's workspace is archived, so it takes no deliveries. An owner can restore it.")
	}
	return s.accept(c, h, body)
}

func (s *Service) accept(c echo.Context, h hook, body []byte) error {
	r := c.Request()
	d := &delivery{
		hookID: h.ID, sealed: h.sealed, receipts: h.source.Receipts(r.Header, body),
		contentType: api.Line(r.Header.Get(echo.HeaderContentType), api.MaxKey), body: body,
	}
	payload := source.Parse(d.contentType, body)
	d.draft = h.source.Draft(h.Hook, h.source.Event(r.Header, payload), payload)
	entry, err := ledger.Do(r.Context(), s.ledger, ledger.Server(h.workspaceID), s.taking(d))
	if err != nil {
		return err
	}
	if entry.Outcome == api.DeliveryLimited && !h.source.Touchy {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(d.wait.Seconds()))))
		return api.Refuse(http.StatusTooManyRequests, "%s Send it again later, or replay it from the log.", entry.Detail)
	}
	return c.JSON(http.StatusOK, entry) // Linear takes any other status for a failure
}
