package web

import (
	"cmp"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/intray/intray/server/api"
)

// The sign-in steps that one address may take, enough for an office that arrives at once.
const signInsPerSecond, signInsAtOnce = 2, 200

// paceSignIns limits each client address on each replica.
func paceSignIns() echo.MiddlewareFunc {
	store := middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{Rate: signInsPerSecond, Burst: signInsAtOnce})
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			client := c.RealIP()
			// One IPv6 subscriber has a whole network to choose from.
			if address, err := netip.ParseAddr(client); err == nil && address.Unmap().Is6() {
				client = netip.PrefixFrom(address, 64).Masked().String()
			}
			if allowed, _ := store.Allow(client); !allowed { // this store never fails
				return api.Refuse(http.StatusTooManyRequests, "Your address is over the limit of %d sign-in steps a second. Try again in a minute. "+
					"If it is a proxy's, whoever runs this server should name it with --trusted-proxy.", signInsPerSecond)
			}
			return next(c)
		}
	}
}

// A user agent also names what it descends from, so the first match in each list wins.
var (
	browserMarks = [][2]string{{"Edg", "Edge"}, {"Firefox", "Firefox"}, {"Chrome", "Chrome"}, {"Safari", "Safari"}}
	systemMarks  = [][2]string{{"Android", " on Android"}, {"like Mac", " on iOS"}, {"Mac OS", " on macOS"}, {"Windows", " on Windows"}, {"Linux", " on Linux"}}
)

// device describes a browser well enough for its owner to know it again.
func device(c echo.Context) string {
	first := func(marks [][2]string) string {
		for _, mark := range marks {
			if strings.Contains(c.Request().UserAgent(), mark[0]) {
				return mark[1]
			}
		}
		return ""
	}
	return cmp.Or(first(browserMarks), "a browser") + first(systemMarks) + " at " + c.RealIP()
}
