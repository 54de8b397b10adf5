// Package outbound makes the calls whose address a user chose. They reach only
// the public internet, and the networks that the operator has allowed.
package outbound

import (
	"errors"
	"net/netip"
	"net/url"

	"github.com/intray/intray/server/api"
)

const maxURL = 2000 // bytes

// ErrRefused means that an address is neither public nor allowed.
var ErrRefused = errors.New("the address is not public, and the operator has not allowed it with --allow-outbound")

// Guard is the networks that may be called although they are not public.
type Guard []netip.Prefix

// Permits reports whether an address may be dialled.
func (g Guard) Permits(addr netip.Addr) bool { return api.Reachable(addr, g...) }

// Host gives the host of a URL, or refuses one that could never be called. A name is judged only when it is dialled.
func (g Guard) Host(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || len(address) > maxURL || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return "", api.Invalid("Give a URL that starts with https:// or http://, of at most %d bytes.", maxURL)
	}
	if addr, err := netip.ParseAddr(parsed.Hostname()); err == nil && !g.Permits(addr) {
		return "", api.Invalid("That URL can't be called: %s.", ErrRefused)
	}
	return api.Clean(parsed.Host), nil
}
