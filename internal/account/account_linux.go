package account

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// socketID is the kernel's inet_diag_sockid. Ports and addresses are in network order.
type socketID struct {
	LocalPort, RemotePort [2]byte
	Local, Remote         [16]byte
	Interface             uint32
	Cookie                [2]uint32
}

// query is a netlink header and an inet_diag_req_v2.
type query struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                [2]byte
	States           uint32
	ID               socketID
}

// socket is a netlink header and an inet_diag_msg.
type socket struct {
	Header        unix.NlMsghdr
	Family, State uint8
	_             [2]byte
	ID            socketID
	_             [3]uint32
	UID, Inode    uint32
}

// lookup finds the socket that is connected from one address to another. It is a single
// hash lookup in the kernel, where /proc/net/tcp would list every socket of the machine.
func lookup(from, to netip.AddrPort) Relation {
	s, found := find(from, to)
	// Where no connection matches, the kernel gives whatever listens at that address.
	if !found || s.State == unix.BPF_TCP_LISTEN {
		return Unknown
	}
	if s.Inode == 0 && (s.State == unix.BPF_TCP_ESTABLISHED || s.State == unix.BPF_TCP_SYN_RECV) {
		// A server has yet to accept the connection, so its listener stands for it.
		s, found = find(from, netip.AddrPortFrom(to.Addr(), 0))
	}
	// A socket that no process holds is reported as root's.
	if !found || s.Inode == 0 {
		return Unknown
	}
	return relation(int(s.UID) == os.Geteuid())
}

func find(local, remote netip.AddrPort) (s socket, found bool) {
	const anyCookie = ^uint32(0)
	q := query{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, ID: socketID{Cookie: [2]uint32{anyCookie, anyCookie}}}
	q.Header = unix.NlMsghdr{Len: uint32(binary.Size(q)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if local.Addr().Is4() {
		q.Family = unix.AF_INET
	}
	binary.BigEndian.PutUint16(q.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(q.ID.RemotePort[:], remote.Port())
	copy(q.ID.Local[:], local.Addr().AsSlice())
	copy(q.ID.Remote[:], remote.Addr().AsSlice())
	request, _ := binary.Append(nil, binary.NativeEndian, q) // Its size is fixed.

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return s, false
	}
	defer unix.Close(fd)
	// The kernel has replied by the time that the write returns.
	if _, err := unix.Write(fd, request); err != nil {
		return s, false
	}
	reply := make([]byte, binary.Size(s))
	n, err := unix.Read(fd, reply)
	if err != nil {
		return s, false
	}
	_, err = binary.Decode(reply[:n], binary.NativeEndian, &s)
	return s, err == nil && s.Header.Type == unix.SOCK_DIAG_BY_FAMILY
}
