package webhook

import (
	"encoding/hex"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/idna"

	"github.com/askbridge/askbridge/channels"
)

// These targets call the checks alone. Nothing is looked up or dialed.

// forbidden is the rule again, on the hex digits of an address and without netip.
var forbidden = regexp.MustCompile(`^((0{20}ffff|0064ff9b0{16})(a9fe|e00000|646464c8|a83f8110|c00000c0)` +
	`|fe[89ab]|ff.2|fd000ec2|fd2000ce0{21}254)`)

func isForbidden(ip net.IP) bool { return forbidden.MatchString(hex.EncodeToString(ip.To16())) }

func FuzzGuardJudgesAnAddressAlikeInEverySpelling(f *testing.F) {
	for _, seed := range strings.Fields(`169.254.169.254 169.255.0.0 224.0.0.251 100.100.100.200 168.63.129.16 192.0.0.192
		127.0.0.1 10.0.0.5 ::1 febf::1 fec0::1 ff02::1 fd00:ec2::254 fd20:ce::254 64:ff9b::a9fe:1`) {
		f.Add(netip.MustParseAddr(seed).AsSlice())
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		address, ok := netip.AddrFromSlice(raw)
		if !ok {
			t.Skip()
		}
		want, spellings := isForbidden(raw), []string{address.String(), strings.ToUpper(address.StringExpanded())}
		if address.Is4() {
			spellings = append(spellings, address.String()+".", "::ffff:"+address.String(), fmt.Sprintf("64:ff9b::%x:%x", raw[:2], raw[2:]))
		} else {
			spellings = append(spellings, address.String()+"%eth0")
		}
		if err := checkAddress(address); (err != nil) != want {
			t.Fatalf("%s before dialing: %v", address, err)
		}
		for _, host := range spellings {
			if _, err := (settings{URL: hostURL(host)}).target(); (err != nil) != want {
				t.Fatalf("%s in a URL: %v", host, err)
			}
		}
	})
}

func FuzzGuardRefusesAHostThatAProxyWouldReadAsForbidden(f *testing.F) {
	for _, seed := range strings.Fields(`hooks.example n8n:5678 192.168.1.20 bücher.example u:p@169.254.169.254:80 [fe80::1%25eth0]
		2852039166 0xA9.0376.43518 Metadata.Google.Internal. １６９.２５４.１６９.２５４ 169。254。169。254 ｍetadata`) {
		f.Add(seed)
	}
	const secret = "the-secret-path"
	plainName := regexp.MustCompile(`^([a-z0-9]+\.)+(example|com)$`)
	names := strings.Fields("metadata metadata.goog metadata.google.internal metadata.tencentyun.com instance-data instance-data.ec2.internal")
	f.Fuzz(func(t *testing.T, authority string) {
		address := "http://" + authority + "/" + secret
		_, err := settings{URL: address}.target()
		if err != nil && (strings.Contains(err.Error(), secret) || len(err.Error()) > 200) {
			t.Fatalf("the error quotes the URL: %v", err)
		}
		u, ok := channels.WebURL(address)
		if !ok {
			return
		}
		// net/http sends a name in its ASCII form.
		host := u.Hostname()
		if ascii, err := idna.Lookup.ToASCII(host); err == nil {
			host = ascii
		}
		host = strings.TrimSuffix(strings.ToLower(host), ".")
		ip := inetAton(host)
		if strings.Contains(host, ":") {
			literal, _, _ := strings.Cut(host, "%")
			ip = net.ParseIP(literal)
		}
		switch refuse := isForbidden(ip) || slices.Contains(names, host); {
		case refuse && err == nil:
			t.Fatalf("%q passes, and is %q", authority, host)
		case !refuse && err != nil && plainName.MatchString(host):
			t.Fatalf("%q is refused: %v", authority, err)
		}
	})
}

// inetAton reads an address as C does: up to four numbers in decimal, octal or hex, of which the last fills the rest.
func inetAton(host string) net.IP {
	parts := strings.Split(host, ".")
	if len(parts) > net.IPv4len {
		return nil
	}
	var ip net.IP
	for i, part := range parts {
		size := 1
		if i == len(parts)-1 {
			size = net.IPv4len - i
		}
		n, err := strconv.ParseUint(part, 0, 8*size)
		if goOnly := strings.ContainsAny(part, "_o") || strings.HasPrefix(part, "0b"); err != nil || goOnly {
			return nil
		}
		for ; size > 0; size-- {
			ip = append(ip, byte(n>>(8*(size-1))))
		}
	}
	return ip
}
