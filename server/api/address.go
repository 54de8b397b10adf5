package api

import (
	"net/netip"
	"slices"
)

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

// Reachable reports whether an address is on the public internet, or in one of
// the allowed networks. An IPv4 address in IPv6 form is judged as itself.
func Reachable(addr netip.Addr, allowed ...netip.Prefix) bool {
	addr = addr.WithZone("").Unmap()
	if bytes := addr.As16(); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(addr) }
	public := (addr.Is4() || global.Contains(addr)) && !slices.ContainsFunc(special, holds)
	return public || slices.ContainsFunc(allowed, holds)
}
