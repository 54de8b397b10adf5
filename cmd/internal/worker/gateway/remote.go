package gateway

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/server/api"
)

var errPrivate = errors.New("its URL is not a public https one. Mark the connector as private, which takes the consent of the worker's owner")

// remote reaches the worker's own machine or network only for a private connector.
// Any other is dialled directly, since a proxy would hide where it leads.
func remote(ctx context.Context, connector api.Connector) (mcp.Transport, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment}
	if !connector.Private {
		if !strings.HasPrefix(strings.ToLower(connector.URL), "https://") {
			return nil, errPrivate
		}
		transport = &http.Transport{DialContext: (&net.Dialer{Control: onlyPublic}).DialContext}
	}
	transport.IdleConnTimeout = startTimeout
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	return &mcp.StreamableClientTransport{Endpoint: connector.URL, DisableStandaloneSSE: true, HTTPClient: &http.Client{
		Transport: withHeaders{transport, connector.Headers},
		CheckRedirect: func(*http.Request, []*http.Request) error {
			return errors.New("it redirects. Give the connector its final URL")
		},
	}}, nil
}

func onlyPublic(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !api.Reachable(to.Addr()) {
		return errPrivate
	}
	return nil
}

type withHeaders struct {
	next    http.RoundTripper
	headers map[string]string
}

func (w withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range w.headers {
		request.Header.Set(name, value)
	}
	return w.next.RoundTrip(request)
}
