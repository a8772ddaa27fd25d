package netaddr_test

import (
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/netaddr"
)

func FuzzRangeHoldsTheAddressThatItNames(f *testing.F) {
	for _, seed := range []string{"10.1.2.3/8", "::ffff:10.0.0.1/104", "::ffff:10.0.0.1", "fe80::1%eth0", "::1/0", "a.example:80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if netaddr.IsHost(text) && strings.ContainsAny(text, "/@?# \n") {
			t.Fatalf("%q is a host", text)
		}
		prefix, ok := netaddr.ParseRange(text)
		named, _, err := net.ParseCIDR(text)
		if err != nil {
			named = net.ParseIP(strings.Split(text, "%")[0])
		}
		// The guard matches an IPv4 client by its IPv4 form, which no range wider than ::ffff:0:0/96 stands for.
		address, _ := netip.AddrFromSlice(named)
		if ok && !prefix.Contains(address.Unmap()) && (prefix.Bits() >= 96 || !prefix.Contains(address)) {
			t.Fatalf("%q gives %v", text, prefix)
		}
		if again, _ := netaddr.ParseRange(prefix.String()); ok && again != prefix {
			t.Fatalf("%q gives %v, which gives %v", text, prefix, again)
		}
	})
}
