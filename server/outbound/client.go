package outbound

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"syscall"
	"time"
)

const (
	dialTimeout = 5 * time.Second
	callTimeout = 15 * time.Second
	maxHeaders  = 64 << 10 // bytes
	maxReply    = 1 << 20  // bytes

	// MaxWait is the longest Retry-After that is believed.
	MaxWait = 24 * time.Hour
)

// Client makes guarded calls. It uses no proxy, follows no redirect, and bounds the time and size of a reply.
type Client struct{ http http.Client }

// Client makes a Client that checks each address as it is dialled, so after any lookup of a name.
func (g Guard) Client() *Client {
	dialer := &net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); err != nil || !g.Permits(target.Addr()) {
			return ErrRefused
		}
		return nil
	}}
	return &Client{http.Client{
		Timeout:       callTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout,
			DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaders,
		},
	}}
}

// Do makes a call. Its error is fit to show: it holds neither the URL, which may be a secret, nor what a private name resolves to.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	response, err := c.http.Do(request)
	if errors.Is(err, ErrRefused) {
		return nil, ErrRefused
	}
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	return response, nil
}

// RetryAfter gives how long a reply asks its caller to stay away, in either of the header's forms, or 0.
func RetryAfter(response *http.Response) time.Duration {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, MaxWait)
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(time.Until(at), 0), MaxWait)
	}
	return 0
}
