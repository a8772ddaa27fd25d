package server

import (
	"errors"
	"net"
	"net/url"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
)

// LANURL returns the address at which this network would reach the server, or "" if there is none.
func LANURL(cfg *configs.Config) string { return lanURL(daemon.LocalURL(cfg.Listen)) }

// lanURL returns the server's port at this machine's first private IPv4 address, if it has one.
func lanURL(localURL string) string {
	local, _ := url.Parse(localURL) // daemon.LocalURL made it.
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsPrivate() {
			return "http://" + net.JoinHostPort(network.IP.String(), local.Port())
		}
	}
	return ""
}

// lanLink returns the interface to announce on, and its IPv4 address: the one that the
// server is bound to, or else the first private one, as in lanURL.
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
