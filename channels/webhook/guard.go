package webhook

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/idna"

	"github.com/askbridge/askbridge/channels"
)

var errForbiddenAddress = errors.New("leads to a link-local or cloud metadata address, which webhooks never go to; use the receiver's own address")

// numericHost matches a name that ends in a number. Some resolvers read 2130706433 or
// 0x7f.1 as an address.
var numericHost = channels.Pattern(`(^|\.)(\d+|0x[0-9a-f]*)$`)

// checkAddress refuses the addresses where a cloud hands out a machine's credentials.
// Loopback and private networks pass: that is where most receivers are.
func checkAddress(ip netip.Addr) error {
	ip = ip.WithZone("").Unmap()
	if netip.MustParsePrefix("64:ff9b::/96").Contains(ip) { // IPv4 through NAT64
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	metadata := slices.ContainsFunc([]string{
		"100.100.100.200/32", // Alibaba Cloud
		"168.63.129.16/32",   // Azure
		"192.0.0.192/32",     // Oracle Cloud
		"fd00:ec2::/32",      // AWS
		"fd20:ce::254/128",   // Google Cloud
	}, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) })
	if metadata || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		return errForbiddenAddress
	}
	return nil
}

// checkHost refuses what can be told from a URL's host without a look-up. Behind a
// proxy, which resolves names itself, it is the only check of the receiver.
func checkHost(host string) error {
	// On the way out, wide digits, letters and dots become plain ones.
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return checkAddress(ip)
	}
	if numericHost().MatchString(host) {
		return errors.New("has an address in an unusual form; write it as four decimal numbers, such as 192.168.1.20")
	}
	if slices.Contains([]string{
		"metadata", "metadata.goog", "metadata.google.internal", "metadata.tencentyun.com", "instance-data", "instance-data.ec2.internal",
	}, host) {
		return errForbiddenAddress
	}
	return nil
}

// guardedClient checks each address after its name is resolved and before it is
// dialed, so a name that changes its answer gains nothing.
func guardedClient(spec channels.Spec, check func(netip.Addr) error) (*http.Client, error) {
	client, err := spec.HTTPClient()
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: 10 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return check(resolved.Addr())
	}}
	client.Transport.(*http.Transport).DialContext = dialer.DialContext
	return client, nil
}
