package guard

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/web/rest"
)

// checkSource refuses a request that a foreign web page made, or that came from afar with no keys set.
func (rules Rules) checkSource(r *http.Request) error {
	public, _ := url.Parse(rules.PublicURL) // It was checked with the config.
	origin, hasOrigin := r.Header["Origin"]
	switch {
	case !rules.answersTo(netaddr.Hostname(r.Host), public):
		return rest.Refusal(http.StatusForbidden, "forbidden-host",
			"this server does not answer to that Host; use 127.0.0.1, set public_url to that address, or add it to network.trusted_hosts")
	case hasOrigin && !isReplyLink(r) && !rules.ownOrigin(origin[0], r, public):
		return rest.Refusal(http.StatusForbidden, "forbidden-origin",
			"requests from another Origin are refused; if that address is this server's, set public_url to it, or add it to network.trusted_hosts")
	case len(rules.Keys) == 0 && !local(r):
		return rest.Refusal(http.StatusForbidden, "forbidden-remote",
			"with no api_key set, only this machine is served, and a forwarding header or HTTP/1.0 is taken for a proxy; set api_key to use a proxy or tunnel")
	}
	return nil
}

// isReplyLink reports whether a request is for a reply link. Any page may call one, such as
// ntfy's web app, since its token is all that it goes by.
func isReplyLink(r *http.Request) bool { return strings.HasPrefix(r.URL.EscapedPath(), "/r/") }

// answersTo reports whether host is one of the server's names. Beyond loopback any
// address is one, since only a name can be rebound.
func (rules Rules) answersTo(host string, public *url.URL) bool {
	if netaddr.IsLoopback(host) || host != "" && strings.EqualFold(host, public.Hostname()) || rules.trusts(host) {
		return true
	}
	return !rules.Loopback && (len(rules.TrustedHosts) == 0 || net.ParseIP(host) != nil || strings.EqualFold(host, rules.AnnouncedHost))
}

func (rules Rules) trusts(host string) bool {
	return slices.ContainsFunc(rules.TrustedHosts, func(trusted string) bool { return strings.EqualFold(netaddr.Hostname(trusted), host) })
}

// ownOrigin reports whether a page at origin is one of this server's. A trusted host may
// be behind a proxy that gives it TLS and does not say so, or that changes Host.
func (rules Rules) ownOrigin(origin string, r *http.Request, public *url.URL) bool {
	scheme := rules.scheme(r)
	if sameOrigin(origin, scheme, r.Host) || sameOrigin(origin, public.Scheme, public.Host) {
		return true
	}
	return slices.ContainsFunc(rules.TrustedHosts, func(trusted string) bool {
		// Any program on this machine may serve a page under a loopback name.
		if netaddr.IsLoopback(netaddr.Hostname(trusted)) {
			return false
		}
		return sameOrigin(origin, scheme, trusted) || sameOrigin(origin, "https", trusted) ||
			strings.EqualFold(trusted, netaddr.Hostname(r.Host)) && sameOrigin(origin, "https", r.Host)
	})
}

// sameOrigin compares scheme, host and port.
func sameOrigin(origin, scheme, host string) bool {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[scheme]
	return host != "" && strings.EqualFold(strings.TrimSuffix(origin, defaultPort), scheme+"://"+strings.TrimSuffix(host, defaultPort))
}

// scheme returns the one that the client used, as far as a trusted proxy says.
func (rules Rules) scheme(r *http.Request) string {
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	if within(rules.TrustedProxies, peer(r)) && strings.EqualFold(strings.TrimSpace(first), "https") {
		return "https"
	}
	return "http"
}

// Client returns the address that a request came from: the nearest one that is no
// trusted proxy's. Each proxy appends to X-Forwarded-For, and whatever stands before
// that is the client's own claim. The address is invalid when a proxy wrote nonsense.
func (rules Rules) Client(r *http.Request) netip.Addr {
	client := peer(r)
	hops := strings.FieldsFunc(strings.Join(r.Header.Values("X-Forwarded-For"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	for _, hop := range slices.Backward(hops) {
		if !within(rules.TrustedProxies, client) {
			break
		}
		client = parseAddress(hop)
	}
	return client
}

// serves reports whether the address lists let a request in. They never shut out
// this machine, whose commands must be able to reach their own server.
func (rules Rules) serves(r *http.Request) bool {
	if local(r) || len(rules.Allowed)+len(rules.Blocked) == 0 {
		return true
	}
	client := rules.Client(r)
	return client.IsValid() && !within(rules.Blocked, client) && (len(rules.Allowed) == 0 || within(rules.Allowed, client))
}

// local reports whether a request began on this machine. A proxy connects from loopback too, but
// gives itself away by its Host, a forwarding header or, as nginx does when told to add nothing, HTTP/1.0.
func local(r *http.Request) bool {
	forwarded := slices.ContainsFunc([]string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"},
		func(name string) bool { return r.Header[name] != nil })
	return !forwarded && r.ProtoAtLeast(1, 1) && peer(r).IsLoopback() && netaddr.IsLoopback(netaddr.Hostname(r.Host))
}

func within(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(address) })
}

func peer(r *http.Request) netip.Addr { return parseAddress(r.RemoteAddr) }

// parseAddress reads an address with or without a port, in the one form that ranges match.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}
