package webhook

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// These hosts go to the check alone. Nothing is looked up or dialed.
func TestGuardRefusesLinkLocalAndMetadataHosts(t *testing.T) {
	for _, host := range strings.Fields(`169.254.169.254 169.254.170.2 fe80::1 fe80::1%eth0 ::ffff:169.254.169.254
		64:ff9b::a9fe:a9fe fd00:ec2::254 fd00:ec2::254%eth0 fd20:ce::254 100.100.100.200 168.63.129.16 192.0.0.192
		metadata.google.internal Metadata.Google.Internal. 2852039166 0xA9FEA9FE 0251.0376.0251.0376`) {
		if _, err := (settings{URL: hostURL(host)}).target(); err == nil || strings.Contains(err.Error(), "must be") {
			t.Errorf("%s: got %v", host, err)
		}
	}
	for _, host := range strings.Fields(`127.0.0.1 ::1 localhost 192.168.1.20 10.0.0.5 100.100.1.2 fd12::1 hooks.example n8n`) {
		if _, err := (settings{URL: hostURL(host)}).target(); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func hostURL(host string) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return (&url.URL{Scheme: "http", Host: host}).String()
}

// Loopback stands in for a forbidden address, so that a fault here reaches only the test's own receiver.
func TestGuardSeesTheResolvedAddressBeforeDialing(t *testing.T) {
	receiver := webhooktest.Start(t, "standard", "")
	spec := channeltest.Spec("ops", channeltest.Settings{"url": strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1)})
	route, err := open(spec, func(ip netip.Addr) error {
		if !ip.IsLoopback() {
			t.Errorf("localhost resolved to %s", ip)
		}
		return errForbiddenAddress
	})
	if err != nil {
		t.Fatal(err)
	}
	w := bridge.Wait{ID: "wait_1", Events: []bridge.Event{{Rev: 1, Type: bridge.EventCreated}}}
	_, err = route.Channel.Sync(t.Context(), w.View(""), bridge.Receipt{})
	if _, permanent := errors.AsType[*bridge.PermanentError](err); !permanent || !errors.Is(err, errForbiddenAddress) {
		t.Errorf("got %v", err)
	}
	if n := len(receiver.Attempts(0)); n > 0 {
		t.Errorf("the receiver got %d requests", n)
	}
}
