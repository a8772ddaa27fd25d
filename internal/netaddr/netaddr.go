// Package netaddr reads hosts, addresses and ranges, so that the config and the guard agree on them.
package netaddr

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host name or address means this machine alone.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

// ParseRange reads an address, or a range such as "10.0.0.0/8".
func ParseRange(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		address = address.Unmap()
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	if err == nil && prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix.Masked(), err == nil
}

// IsHost reports whether text is a host, perhaps with a port, and nothing else.
func IsHost(text string) bool {
	u, err := url.Parse("//" + text)
	return err == nil && u.Hostname() != "" && u.Host == text && !strings.ContainsAny(text, "*,")
}

// BaseURL returns the scheme and host by which a request's sender reached the server. It is only for telling that sender.
func BaseURL(r *http.Request) string {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// Hostname returns a host without its port, if it has one.
func Hostname(hostport string) string { return (&url.URL{Host: hostport}).Hostname() }
