//go:build !linux && !darwin && !windows

package account

import "net/netip"

func lookup(_, _ netip.AddrPort) Relation { return Unknown }
