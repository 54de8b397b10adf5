package route

import (
	"net"
	"net/netip"

	"github.com/labstack/echo/v4"
)

// ClientAddress finds a request's sender. X-Forwarded-For is believed only as
// far back as it was written by the proxies given, since anybody can send one.
func ClientAddress(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		mask := net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: proxy.Masked().Addr().AsSlice(), Mask: mask}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
