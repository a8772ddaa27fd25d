package account

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ownerPIDConnections is TCP_TABLE_OWNER_PID_CONNECTIONS.
const ownerPIDConnections = 4

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// rowLayout gives the offsets in a row of the table of one address family.
type rowLayout struct {
	family, size, addressSize                 int
	local, localPort, remote, remotePort, pid int
}

// lookup finds the process that is connected from one address to another, and compares its user with ours.
func lookup(from, to netip.AddrPort) Relation {
	// MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID. An IPv6 socket may carry an IPv4 connection.
	for _, l := range []rowLayout{
		{family: windows.AF_INET, size: 24, addressSize: 4, local: 4, localPort: 8, remote: 12, remotePort: 16, pid: 20},
		{family: windows.AF_INET6, size: 56, addressSize: 16, local: 0, localPort: 20, remote: 24, remotePort: 44, pid: 52},
	} {
		for rows := connections(l); len(rows) >= l.size; rows = rows[l.size:] {
			if l.address(rows, l.local, l.localPort) == from && l.address(rows, l.remote, l.remotePort) == to {
				return processOwner(binary.NativeEndian.Uint32(rows[l.pid:]))
			}
		}
	}
	return Unknown
}

func (l rowLayout) address(row []byte, addressAt, portAt int) netip.AddrPort {
	ip, _ := netip.AddrFromSlice(row[addressAt : addressAt+l.addressSize])
	return plain(netip.AddrPortFrom(ip, binary.BigEndian.Uint16(row[portAt:])))
}

// connections returns the rows of a table, or none if it cannot be read.
func connections(l rowLayout) []byte {
	// A call whose buffer is too small sets the size that it needs.
	for size := uint32(16 << 10); ; {
		table := make([]byte, size)
		status, _, _ := getExtendedTCPTable.Call(
			uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, uintptr(l.family), ownerPIDConnections, 0)
		switch windows.Errno(status) {
		case windows.ERROR_SUCCESS:
			return table[4:][:int(binary.NativeEndian.Uint32(table))*l.size]
		case windows.ERROR_INSUFFICIENT_BUFFER:
		default:
			return nil
		}
	}
}

func processOwner(pid uint32) Relation {
	theirs, err := processUser(pid)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return Other // A user may query all of their own processes.
	}
	ours, ourErr := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil || ourErr != nil {
		return Unknown
	}
	return relation(theirs.User.Sid.Equals(ours.User.Sid))
}

func processUser(pid uint32) (*windows.Tokenuser, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	return token.GetTokenUser()
}
