package outbound

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyPublicAndAllowedAddressesArePermitted(t *testing.T) {
	t.Parallel()
	permits := func(g Guard, addr string) bool { return g.Permits(netip.MustParseAddr(addr)) }
	for addr := range strings.FieldsSeq(`
		0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.168.1.1
		198.18.0.1 203.0.113.1 224.0.0.1 255.255.255.255 168.63.129.16
		:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::169.254.169.254 64:ff9b:1::8.8.8.8
		fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd00:ec2::254 ff02::1 2002:7f00:1:: 2001::1 2001:db8::1 2001:db8::1%eth0 100::1`) {
		assert.False(t, permits(nil, addr), addr)
	}
	for addr := range strings.FieldsSeq("8.8.8.8 172.32.0.1 100.128.0.1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2606:4700::1111") {
		assert.True(t, permits(nil, addr), addr)
	}
	allowed := Guard{netip.MustParsePrefix("10.1.0.0/16")}
	assert.True(t, permits(allowed, "10.1.2.3"))
	assert.True(t, permits(allowed, "::ffff:10.1.2.3"))
	assert.False(t, permits(allowed, "10.2.0.1"))
	assert.False(t, allowed.Permits(netip.Addr{}))

	for _, address := range []string{"", "example.com", "ftp://example.com", "https://", "http://[::1]/", "http://10.2.0.1", "https://example.com/\n"} {
		_, err := allowed.Host(address)
		assert.Error(t, err, address)
	}
}

func TestCallsAreGuardedAsTheyAreDialled(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/long", http.StatusTemporaryRedirect)
			return
		}
		_, _ = w.Write(make([]byte, 2*maxReply))
	}))
	defer server.Close()
	get := func(g Guard, address string) (status, size int, err error) {
		request, err := http.NewRequest(http.MethodGet, address, nil)
		require.NoError(t, err)
		response, err := g.Client().Do(request)
		if err != nil {
			return 0, 0, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return response.StatusCode, len(body), err
	}

	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		_, _, err := get(nil, strings.Replace(server.URL, "127.0.0.1", host, 1))
		assert.Equal(t, ErrRefused, err, host)
	}
	assert.Zero(t, calls.Load())

	loopback := Guard{netip.MustParsePrefix("127.0.0.1/32")}
	status, _, err := get(loopback, server.URL+"/moved")
	require.NoError(t, err)
	assert.Equal(t, http.StatusTemporaryRedirect, status)
	assert.EqualValues(t, 1, calls.Load())

	_, size, err := get(loopback, server.URL+"/long")
	require.Error(t, err)
	assert.Equal(t, maxReply, size)
	assert.Nil(t, loopback.Client().http.Transport.(*http.Transport).Proxy, "a proxy would dial for us, unguarded")
}

func TestRetryAfterIsReadInBothFormsAndBounded(t *testing.T) {
	t.Parallel()
	read := func(value string) time.Duration {
		return RetryAfter(&http.Response{Header: http.Header{"Retry-After": {value}}})
	}
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "4000000000": MaxWait, "-1": 0, "soon": 0, "": 0,
		"Mon, 02 Jan 2006 15:04:05 GMT": 0, time.Now().AddDate(1, 0, 0).UTC().Format(http.TimeFormat): MaxWait,
	} {
		assert.Equal(t, want, read(value), value)
	}
}
