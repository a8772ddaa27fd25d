package configs

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/internal/netaddr"
)

// Network is the [network] table.
type Network struct {
	AllowedNetworks Ranges   `toml:"allowed_networks"`
	BlockedNetworks Ranges   `toml:"blocked_networks"`
	TrustedHosts    []string `toml:"trusted_hosts"`
	TrustedProxies  Ranges   `toml:"trusted_proxies"`

	MDNS         bool   `toml:"mdns"`
	MDNSHostname string `toml:"mdns_hostname"`
	MDNSName     string `toml:"mdns_name"`
}

// Ranges lists addresses, and ranges such as "10.0.0.0/8".
type Ranges []string

// Prefixes returns the ranges that are well formed, which in a loaded config is all of them.
func (r Ranges) Prefixes() (prefixes []netip.Prefix) {
	for _, text := range r {
		if prefix, ok := netaddr.ParseRange(text); ok {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// Announced reports whether the server is to be announced by mDNS, which it never is on loopback.
func (c *Config) Announced() bool { return c.Network.MDNS && !c.Loopback() }

// checkNetwork tidies the [network] table. A server that is announced has its name for a public_url, unless it has one.
func (c *Config) checkNetwork(need func(ok bool, key, rule string)) {
	n := &c.Network
	const rule = `must hold only addresses and ranges, such as "192.168.1.20" or "10.0.0.0/8"`
	need(len(n.AllowedNetworks.Prefixes()) == len(n.AllowedNetworks), "network.allowed_networks", rule)
	need(len(n.BlockedNetworks.Prefixes()) == len(n.BlockedNetworks), "network.blocked_networks", rule)
	need(len(n.TrustedProxies.Prefixes()) == len(n.TrustedProxies), "network.trusted_proxies", rule)
	need(!slices.ContainsFunc(n.TrustedHosts, func(host string) bool { return !netaddr.IsHost(host) }),
		"network.trusted_hosts", `must hold only host names, such as "ask.lan" or "ask.lan:8443", with no scheme, path or wildcard`)

	if n.MDNSHostname = strings.TrimSuffix(strings.ToLower(n.MDNSHostname), "."); !strings.Contains(n.MDNSHostname, ".") {
		n.MDNSHostname += ".local"
	}
	if !c.Announced() {
		return
	}
	need(regexp.MustCompile(`^([a-z0-9][a-z0-9-]{0,62}\.)+local$`).MatchString(n.MDNSHostname),
		"network.mdns_hostname", `must be letters, digits and hyphens that end in .local, such as "askbridge.local"`)
	need(n.MDNSName != "" && len(n.MDNSName) <= 63, "network.mdns_name", "must be a name of 1 to 63 bytes")
	if _, port, _ := net.SplitHostPort(c.Listen); c.PublicURL == "" && port != "0" {
		c.PublicURL = "http://" + net.JoinHostPort(n.MDNSHostname, port)
	}
}
