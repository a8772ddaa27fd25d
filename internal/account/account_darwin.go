package account

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// The kernel lists each socket as a run of records, which start with their length and
// their kind. These are the kinds and offsets of xinpcb_n and xsocket_n, packed to 4 bytes.
const (
	kindSocket, kindAddresses = 0x01, 0x10

	remotePortAt, localPortAt, versionAt, remoteAt, localAt, addressesEnd = 16, 18, 44, 48, 64, 80
	handleAt, uidAt, socketEnd                                            = 8, 64, 68

	versionIPv4 = 0x1
)

// lookup finds the socket that is connected from one address to another, in the table that netstat reads.
func lookup(from, to netip.AddrPort) Relation {
	table, err := unix.SysctlRaw("net.inet.tcp.pcblist_n")
	if err != nil {
		return Unknown
	}
	// The table's header has a length too, and a count where a record has its kind.
	for matched, header := false, true; len(table) >= 8; header = false {
		length, kind := int(binary.NativeEndian.Uint32(table)), binary.NativeEndian.Uint32(table[4:])
		if length < 8 || length > len(table) {
			break
		}
		switch record := table[:length]; {
		case header:
		case kind == kindAddresses && length >= addressesEnd:
			matched = address(record, localAt, localPortAt) == from && address(record, remoteAt, remotePortAt) == to
		// A record with no socket behind it is all zeros, which would read as root's.
		case kind == kindSocket && length >= socketEnd && matched && binary.NativeEndian.Uint64(record[handleAt:]) != 0:
			return relation(int(binary.NativeEndian.Uint32(record[uidAt:])) == os.Geteuid())
		}
		table = table[min((length+7)&^7, len(table)):]
	}
	return Unknown
}

func address(record []byte, addressAt, portAt int) netip.AddrPort {
	ip := netip.AddrFrom16([16]byte(record[addressAt:]))
	if record[versionAt]&versionIPv4 != 0 {
		ip = netip.AddrFrom4([4]byte(record[addressAt+12:]))
	}
	return plain(netip.AddrPortFrom(ip, binary.BigEndian.Uint16(record[portAt:])))
}
