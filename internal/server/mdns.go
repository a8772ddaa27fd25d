package server

import (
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
