// Package account asks the operating system whose program is at the other end of a TCP connection.
package account

import (
	"net"
	"net/netip"
)

// Relation says how the account at the other end of a connection relates to this process's.
type Relation int

const (
	// Unknown is a peer on another machine or in another network namespace, one that
	// has closed its end, or any peer on a system that does not say.
	Unknown Relation = iota
	// Same is the account that runs this process.
	Same
	// Other is any other account, the administrator's included.
	Other
)

// Peer looks up the other end of conn, be that the client or the server.
func Peer(conn net.Conn) Relation {
	theirs, isTCP := conn.RemoteAddr().(*net.TCPAddr)
	if !isTCP {
		return Unknown
	}
	return lookup(plain(theirs.AddrPort()), plain(conn.LocalAddr().(*net.TCPAddr).AddrPort()))
}

// plain gives an IPv4 address the same form whether an IPv4 or an IPv6 socket has it.
func plain(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap().WithZone(""), a.Port())
}

func relation(same bool) Relation {
	if same {
		return Same
	}
	return Other
}
