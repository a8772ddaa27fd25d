package server

import (
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"

	"github.com/hashicorp/mdns"
	"github.com/miekg/dns"

	"github.com/askbridge/askbridge/configs"
)

// announcer answers mDNS queries for the server. It sends nothing unasked.
type announcer struct {
	// bound is where the server listens.
	bound  *net.TCPAddr
	log    *slog.Logger
	server *mdns.Server
	// host and name are what is being announced.
	host, name string
}

// follow starts, changes or stops the announcement, as the config says. A failure is only logged.
func (a *announcer) follow(cfg *configs.Config) {
	host, name := cfg.Network.MDNSHostname, cfg.Network.MDNSName
	wanted := cfg.Announced() && !a.bound.IP.IsLoopback()
	if wanted && a.server != nil && host == a.host && name == a.name {
		return
	}
	if a.stop(); !wanted {
		return
	}
	a.host, a.name = host, name
	link, address, err := lanLink(a.bound.IP)
	var service *mdns.MDNSService
	if err == nil {
		service, err = newService(host, name, address, a.bound.Port)
	}
	if err == nil {
		a.server, err = mdns.NewServer(&mdns.Config{Zone: zone{service}, Iface: link, Logger: slog.NewLogLogger(a.log.Handler(), slog.LevelDebug)})
	}
	if err != nil {
		a.log.Warn("mDNS is off, so "+host+" leads nowhere; set public_url to an address that phones can reach", "error", err)
		return
	}
	a.log.Info("announced by mDNS", "host", host, "address", address)
}

func (a *announcer) stop() {
	if a.server != nil {
		_ = a.server.Shutdown() // It only closes sockets.
		a.server = nil
	}
}

// newService describes the console. The name is escaped as a query's is once it has been read.
func newService(host, name string, address net.IP, port int) (*mdns.MDNSService, error) {
	label, _, err := dns.UnpackDomainName(slices.Concat([]byte{byte(len(name))}, []byte(name), []byte{0}), 0)
	if err != nil {
		return nil, err
	}
	return mdns.NewMDNSService(strings.TrimSuffix(label, "."), "_http._tcp", "local.", host+".", port, []net.IP{address},
		[]string{"path=/", "hostname=" + host, "publish_ip=" + address.String()})
}

// zone is a service whose host name matches in any letter case, as DNS has it.
type zone struct{ *mdns.MDNSService }

func (z zone) Records(q dns.Question) []dns.RR {
	if strings.EqualFold(q.Name, z.HostName) {
		q.Name = z.HostName
	}
	return z.MDNSService.Records(q)
}

// lanLink returns the interface to announce on, and its IPv4 address: the one that the
// server is bound to, or else the first private one, as in LANURL.
func lanLink(bound net.IP) (*net.Interface, net.IP, error) {
	links, err := net.Interfaces()
	if err != nil {
		return nil, nil, err
	}
	for _, link := range links {
		if wanted := net.FlagUp | net.FlagMulticast; link.Flags&wanted != wanted || link.Flags&(net.FlagLoopback|net.FlagPointToPoint) != 0 {
			continue
		}
		addresses, _ := link.Addrs() // An interface that has just gone has none.
		for _, address := range addresses {
			if n, ok := address.(*net.IPNet); ok && n.IP.To4() != nil && (n.IP.Equal(bound) || bound.IsUnspecified() && n.IP.IsPrivate()) {
				return &link, n.IP.To4(), nil
			}
		}
	}
	return nil, nil, errors.New("the server listens on no IPv4 address of a LAN")
}
