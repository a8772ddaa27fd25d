package guard_test

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

func FuzzNoHeaderPassesForTheServersOwn(f *testing.F) {
	f.Add("localhost:3737", "http://localhost:3737", "10.0.0.1, 127.0.0.1", "Bearer key")
	f.Add("[::1]:80", "http://[::1]", "[::ffff:10.0.0.1]:1,", "bearer  key ")
	f.Add("ask.example", "https://ask.example:443", "fe80::1%eth0", "askbridge_key=k%65y")
	f.Add("localhost.ask.example", "null", "", "a=b; turn_mcp_key=\"key\"")
	rules := guard.Rules{
		Loopback: true, PublicURL: "https://ask.example", TrustedProxies: ranges("10.0.0.0/8"),
		Keys: []guard.Key{{Secret: "key", Role: rest.Operator}},
	}
	f.Fuzz(func(t *testing.T, host, origin, forwarded, key string) {
		// A browser sends only what parses as a URL's host, and an origin of a scheme and such a host.
		asked, err := url.Parse("http://" + host)
		if err == nil && asked.Host == host && status(rules, request("127.0.0.1", host)) == http.StatusOK {
			name := asked.Hostname()
			if !strings.EqualFold(name, "localhost") && !strings.EqualFold(name, "ask.example") && !net.ParseIP(strings.Trim(name, "[]")).IsLoopback() {
				t.Fatalf("the Host %q is served", host)
			}
			page, err := url.Parse(origin)
			if err == nil && status(rules, request("127.0.0.1", host, "Origin", origin)) == http.StatusOK {
				is := func(scheme, name, port, usual string) bool {
					return page.Scheme == scheme && strings.EqualFold(page.Hostname(), name) && cmp.Or(page.Port(), usual) == cmp.Or(port, usual)
				}
				if oneColon := !strings.Contains(name, ":") || host[0] == '['; oneColon && !is("http", name, asked.Port(), "80") && !is("https", "ask.example", "", "443") {
					t.Fatalf("the Origin %q may call %q", origin, host)
				}
			}
		}

		// What a client claims counts neither when it calls itself, nor ahead of what the proxy appends.
		for _, r := range []*http.Request{
			request("192.0.2.1", host, "X-Forwarded-For", forwarded),
			request("10.0.0.1", host, "X-Forwarded-For", forwarded+", 192.0.2.1"),
			request("10.0.0.1", host, "X-Forwarded-For", forwarded, "X-Forwarded-For", "192.0.2.1:9,10.0.0.2"),
		} {
			if client := rules.Client(r); client != netip.MustParseAddr("192.0.2.1") {
				t.Fatalf("claiming %q makes the client %v", forwarded, client)
			}
		}

		unescaped := regexp.MustCompile(`(?i)%6b|%65|%79`).ReplaceAllStringFunc(key, func(escape string) string {
			letter, _ := url.PathUnescape(escape)
			return letter
		})
		for _, header := range []string{"Authorization", "X-Api-Token", "X-Turn-Mcp-Api-Key", "Cookie"} {
			who, _ := guard.New(rules, nil).Identify(request("127.0.0.1", host, header, key, "X-Forwarded-For", forwarded+","), rest.Route{})
			if who.Local || who.Role != rest.Nobody && !strings.Contains(strings.ReplaceAll(unescaped, "_key=", ""), "key") {
				t.Fatalf("%s: %q through a tunnel is %+v", header, key, who)
			}
		}
	})
}
