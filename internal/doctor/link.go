package doctor

import (
	"context"
	"net"
	"net/url"
	"slices"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
)

// checkLink checks the address that reply links lead to. It can only see it from this machine, and not from the phone.
func checkLink(ctx context.Context, cfg *configs.Config, public string, running bool) Finding {
	const check = "reply link"
	if public == "" {
		return finding(check, OK, "none, since public_url is not set; channels that take replies need none")
	}
	u, _ := url.Parse(public) // It was checked with the config.
	ip := net.ParseIP(u.Hostname())
	switch local := cfg.URL == ""; {
	case !channels.Spec{PublicURL: public}.Reachable():
		return finding(check, Warn, "%s means the phone itself to a phone, so no link is sent; set public_url to a LAN, VPN or tunnel address", public)
	case local && isOwn(ip) && cfg.Loopback() && u.Port() == portOf(cfg.Listen):
		return finding(check, Fail, `%s is this machine, but the server listens on loopback alone; set listen = "0.0.0.0:%s", and run `+"`askbridge stop`", public, u.Port())
	case local && ip.IsPrivate() && !isOwn(ip) && !running:
		return finding(check, Warn, "%s is not an address of this machine; if that has changed, run `askbridge setup none --lan`", public)
	case !running:
		return finding(check, OK, "%s, which can be tried only while the server runs", public)
	}
	if _, err := daemon.Probe(ctx, public); err != nil {
		return finding(check, Fail, "askbridge does not answer at %s; check the tunnel, proxy or firewall, or if this machine's address has changed, run `askbridge setup none --lan`", public)
	}
	return finding(check, OK, "askbridge answers at %s, as seen from this machine", public)
}

func isOwn(ip net.IP) bool {
	addresses, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(addresses, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}
