package guard

import (
	"net/netip"
	"testing"
	"testing/synctest"
)

func TestEverNewAddressesTakeBoundedMemoryAndNoKeyHoldersShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l limiter
		address, allowed := netip.MustParseAddr("2001:db8::"), 0
		for range maxAnonymous + 100 {
			if address = address.Next(); l.allow(caller{address: address}, 2) {
				allowed++
			}
		}
		if len(l.buckets) != maxAnonymous+1 || allowed != maxAnonymous+2 {
			t.Errorf("%d buckets let %d requests through", len(l.buckets), allowed)
		}
		if !l.allow(caller{credential: "operator", address: address}, 2) {
			t.Error("a key holder is refused")
		}
	})
}
