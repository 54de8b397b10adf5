package worker

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

var errNotIntray = errors.New("something other than Intray answered 404")

// transport names the worker's protocol on every call. It also makes an outage
// of a 404 that isn't Intray's. Proxies answer so while the server is away, and
// a refusal would make the worker drop a result.
type transport struct{ *http.Transport }

func newTransport() transport {
	return transport{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 10 * time.Second,
		// Over HTTP/2 a call that times out leaves its connection in use, even one
		// that died while a laptop slept.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 5 * time.Second},
	}}
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(api.ProtocolHeader, strconv.Itoa(api.Protocol))
	response, err := t.Transport.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusNotFound && !strings.Contains(response.Header.Get("Content-Type"), "problem+json") {
		return nil, errors.Join(errNotIntray, response.Body.Close())
	}
	return response, err
}
