package channels

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// ReplyURL returns the link that answers v with no key, or "" when a phone could not
// open it. Set readOnly where not everyone who sees the link may answer. Under a rule
// it always only reads.
func (s Spec) ReplyURL(v bridge.View, readOnly bool) string {
	if !s.Reachable() {
		return ""
	}
	if readOnly || v.Ruled() {
		return s.PublicURL + "/r/" + v.ReadToken
	}
	return s.PublicURL + "/r/" + v.AnswerToken
}

// Page is a wait's reply page, as a card leads to it. It is zero when there is none.
type Page struct {
	URL string
	// Answers is false when the page only reads.
	Answers bool
	// OnTap is set when touching the card opens the page, so that its text needs no link.
	OnTap bool
}

// Page returns where ReplyURL leads.
func (s Spec) Page(v bridge.View, readOnly bool) Page {
	link := s.ReplyURL(v, readOnly)
	return Page{URL: link, Answers: link != "" && !readOnly && !v.Ruled()}
}

// Reachable reports whether PublicURL is set and could lead another device to this server.
func (s Spec) Reachable() bool {
	u, err := url.Parse(s.PublicURL)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.Unmap().IsLoopback() && !ip.Unmap().IsUnspecified()
	}
	return host != "" && host != "localhost" && !strings.HasSuffix(host, ".localhost")
}

// PublicURLHint returns the advice for a channel that suffers loss without a public address, or "" when there is one.
func (s Spec) PublicURLHint(loss string) string {
	if s.Reachable() {
		return ""
	}
	return loss + "; set public_url to an address that other devices can reach, such as " + cmp.Or(s.LANURL, "a tunnel's or a VPN's")
}
