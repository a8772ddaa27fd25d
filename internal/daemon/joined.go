package daemon

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// JoinedClient returns a client of a joined server, with no key yet.
func JoinedClient(joined configs.Joined) *client.Client {
	return &client.Client{URL: joined.URL, Via: "cli", HTTP: &http.Client{Transport: joinedTransport(joined), CheckRedirect: refuseRedirect}}
}

func joinedTransport(joined configs.Joined) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if !strings.HasPrefix(joined.URL, "https://") {
		transport.Proxy = nil // HTTP_PROXY would read the key. HTTPS_PROXY sees only TLS.
	}
	if joined.OwnPort {
		transport.DialContext = ownServer.DialContext
	}
	if joined.CA != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM([]byte(joined.CA))
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport
}

// refuseRedirect keeps a key from following a redirect, which may lead to another host or to plain http.
func refuseRedirect(to *http.Request, _ []*http.Request) error {
	return fmt.Errorf("it redirects to %s://%s, and no key follows a redirect", to.URL.Scheme, to.URL.Host)
}

// findJoined is Find for a machine that has joined a server. It never falls back on a local one, where nobody would see the question.
func findJoined(ctx context.Context, joined configs.Joined) (Server, error) {
	transport := joinedTransport(joined)
	defer transport.CloseIdleConnections()
	server, err := probe(ctx, joined.URL, transport)
	if errors.Is(err, client.ErrUnreachable) && ctx.Err() == nil {
		err = fmt.Errorf("%w; this machine has joined that server, so %s, or run `askbridge leave` to use one here", err, RouteFix(joined.URL))
	}
	return server, err
}

// RouteFix says what to do when nothing answers at another machine's URL.
func RouteFix(url string) string {
	if strings.HasPrefix(url, "https://") {
		return "check that it and its proxy are running"
	}
	return "check that it is running and that SSH forwards the port"
}

// Local returns cfg as it would be had this machine joined no server.
func Local(cfg *configs.Config) *configs.Config {
	local := *cfg
	if cfg.UsesJoined() {
		local.URL = ""
	}
	return &local
}
