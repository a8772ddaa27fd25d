package doctor

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

const linkTimeout = 5 * time.Second

// checkLink checks the address that reply links lead to. It can only see it from this machine, and not from the phone.
func checkLink(ctx context.Context, cfg *configs.Config, public string, running bool) Finding {
	const check = "reply link"
	if public == "" {
		return finding(check, OK, "none, since public_url is not set; channels that take replies need none")
	}
	u, _ := url.Parse(public) // It was checked with the config.
	ip := net.ParseIP(u.Hostname())
	key, listen := "listen", cfg.Listen
	if cfg.ReplyListen != "" {
		key, listen = "reply_listen", cfg.ReplyListen
	}
	host, port, _ := net.SplitHostPort(listen)
	switch local := cfg.URL == ""; {
	case !channels.Spec{PublicURL: public}.Reachable():
		return finding(check, Warn, "%s means the phone itself to a phone, so no link is sent; set public_url to a LAN, VPN or tunnel address", public)
	case local && isOwn(ip) && netaddr.IsLoopback(host) && u.Port() == port:
		return finding(check, Fail, `%s is this machine, but the server listens on loopback alone; set %s = "0.0.0.0:%s", and run `+"`askbridge stop`", public, key, port)
	case local && ip.IsPrivate() && !isOwn(ip) && !running:
		return finding(check, Warn, "%s is not an address of this machine; if that has changed, run `askbridge setup none --lan`", public)
	case !running:
		return finding(check, OK, "%s, which can be tried only while the server runs", public)
	}
	if !servesLinks(ctx, public) {
		return finding(check, Fail, "askbridge does not answer at %s; check the tunnel, proxy or firewall, or if this machine's address has changed, run `askbridge setup none --lan`", public)
	}
	return finding(check, OK, "askbridge answers at %s, as seen from this machine", public)
}

// servesLinks asks for a link that is wrong, since reply_listen has nothing else to ask for. Only askbridge refuses it with this code.
func servesLinks(ctx context.Context, public string) bool {
	ctx, cancel := context.WithTimeout(ctx, linkTimeout)
	defer cancel()
	err := (&client.Client{URL: public, HTTP: http.DefaultClient}).Do(ctx, http.MethodGet, "/r/doctor/files/none", nil, nil)
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Code == rest.Translate(bridge.ErrNotFound).Code
}

func isOwn(ip net.IP) bool {
	addresses, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(addresses, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}
