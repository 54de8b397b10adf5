// Package outbound makes the calls whose address a user chose. They reach only
// the public internet, and the networks that the operator has allowed.
package outbound

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"

	"github.com/intray/intray/server/api"
)

const maxURL = 2000 // bytes

// ErrRefused means that an address is neither public nor allowed.
var ErrRefused = errors.New("the address is not public, and the operator has not allowed it with --allow-outbound")

var (
	// Of IPv6, only this is handed out as global unicast.
	global = netip.MustParsePrefix("2000::/3")
	nat64  = netip.MustParsePrefix("64:ff9b::/96")

	// special is the rest of IANA's special-purpose registries, and multicast.
	special = prefixes(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24",
		"192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
		"168.63.129.16/32",       // Azure's host agent, which looks public
		"2001::/23", "2002::/16", // Teredo and 6to4 among them, which lead to any IPv4 address
		"2001:db8::/32", "3fff::/20",
	)
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// Guard is the networks that may be called although they are not public.
type Guard []netip.Prefix

// Permits reports whether an address may be dialled. An IPv4 address in IPv6 form is judged as itself.
func (g Guard) Permits(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	if bytes := addr.As16(); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(addr) }
	public := (addr.Is4() || global.Contains(addr)) && !slices.ContainsFunc(special, holds)
	return public || slices.ContainsFunc(g, holds)
}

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
