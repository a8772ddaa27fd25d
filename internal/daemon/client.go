package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/account"
	"github.com/askbridge/askbridge/internal/edit"
	"github.com/askbridge/askbridge/web/client"
)

var errOtherAccount = errors.New("another account's program has that port")

// ownServer connects only to this account's programs, as far as the system can tell. It checks
// each connection, since anyone may take the port while the server is restarting.
var ownServer = &http.Transport{
	DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil && account.Peer(conn) == account.Other {
			conn.Close()
			return nil, errOtherAccount
		}
		return conn, err
	},
	IdleConnTimeout: 90 * time.Second,
}

// Operator returns a command's client of the server, with the strongest key at hand.
func (s Server) Operator(cfg *configs.Config) *client.Client {
	return s.client(cfg, "cli", "api_key", "viewer_key", "auditor_key", "agent_key")
}

// Auditor returns a client that reads the event log.
func (s Server) Auditor(cfg *configs.Config) *client.Client {
	return s.client(cfg, "cli", "auditor_key", "api_key", "viewer_key", "agent_key")
}

// Asker returns an agent's client of the server. One that began with no agent_key does not move
// to it while api_key is at hand, because its waits, threads and session are the operator's.
func (s Server) Asker(cfg *configs.Config, via string) *client.Client {
	if cfg.UsesJoined() {
		return s.client(cfg, via) // The machine's key, and never a person's.
	} else if len(cfg.AgentKey) == 0 {
		return s.client(cfg, via, "api_key", "agent_key")
	}
	return s.client(cfg, via, "agent_key", "api_key")
}

// client returns a client that sends the key of the first of settings that is set.
func (s Server) client(cfg *configs.Config, via string, settings ...string) *client.Client {
	renewer := &keyRenewer{next: http.DefaultTransport, url: s.URL, cfg: cfg, settings: settings}
	_, keys := renewer.choose(cfg)
	c := &client.Client{URL: s.URL, Key: keys.First(), Via: via, HTTP: &http.Client{Transport: renewer, CheckRedirect: refuseRedirect}}
	// A server that ASKBRIDGE_URL names is the user's choice, whoever runs it, and is not owed the token.
	if cfg.URL == "" {
		renewer.next, c.Key = ownServer, cmp.Or(c.Key, Token(cfg.DataDir))
	} else if cfg.UsesJoined() {
		renewer.next = joinedTransport(*cfg.Joined)
	}
	return c
}

func tokenFile(dataDir string) string { return filepath.Join(dataDir, "token") }

// Token returns the secret by which the owner of a server with no keys shows who they
// are, where the system cannot. It is empty if there is none that this account can read.
func Token(dataDir string) string {
	data, _ := os.ReadFile(tokenFile(dataDir))
	return strings.TrimSpace(string(data))
}

// EnsureToken is Token, but makes one if there is none. It lasts, so that a restart signs no browser out.
func EnsureToken(dataDir string) (string, error) {
	if token := Token(dataDir); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, edit.Replace(tokenFile(dataDir), token+"\n")
}
