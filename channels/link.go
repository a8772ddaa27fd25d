package channels

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// Page is a wait's reply page, as a card leads to it. It is zero when there is none.
type Page struct {
	URL string
	// Answers is false when the page only reads.
	Answers bool
	// OnTap is set when touching the card opens the page, so that its text needs no link.
	OnTap bool
}

// Page returns v's reply page, if a phone could open it. Set readOnly where not everyone
// who sees the link may answer. Under a rule the page always only reads.
func (s Spec) Page(v bridge.View, readOnly bool) Page {
	switch {
	case !s.Reachable():
		return Page{}
	case readOnly || v.Ruled():
		return Page{URL: s.PublicURL + "/r/" + v.ReadToken}
	}
	return Page{URL: s.PublicURL + "/r/" + v.AnswerToken, Answers: true}
}

// Reachable reports whether PublicURL is set and could lead another device to this server.
func (s Spec) Reachable() bool {
	u, err := url.Parse(s.PublicURL)
	return err == nil && !OnThisMachine(u)
}

// OnThisMachine reports whether an address has no host, or one that means the machine that uses it.
func OnThisMachine(u *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().IsLoopback() || ip.Unmap().IsUnspecified()
	}
	return host == "" || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// PublicURLHint returns advice to set public_url, or "" when it is set. loss says what the channel lacks without it.
func (s Spec) PublicURLHint(loss string) string {
	if s.Reachable() {
		return ""
	}
	return loss + "; set public_url to an address that other devices can reach, such as " + cmp.Or(s.LANURL, "a tunnel's or a VPN's")
}
