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
	"sync/atomic"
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
	return s.client(cfg, "cli", func(c *configs.Config) string { return cmp.Or(c.APIKey, c.ViewerKey, c.AgentKey) })
}

// Asker returns an agent's client of the server. One that began with no agent_key does not move
// to it while api_key is at hand, because its waits, threads and session are the operator's.
func (s Server) Asker(cfg *configs.Config, via string) *client.Client {
	return s.client(cfg, via, func(c *configs.Config) string {
		if cfg.AgentKey == "" {
			return cmp.Or(c.APIKey, c.AgentKey)
		}
		return cmp.Or(c.AgentKey, c.APIKey)
	})
}

func (s Server) client(cfg *configs.Config, via string, choose func(*configs.Config) string) *client.Client {
	renewer := &keyRenewer{next: http.DefaultTransport, from: cfg.Sources(), choose: choose}
	c := &client.Client{URL: s.URL, Key: choose(cfg), Via: via, HTTP: &http.Client{Transport: renewer}}
	// A server that ASKBRIDGE_URL names is the user's choice, whoever runs it, and is not owed the token.
	if cfg.URL == "" {
		renewer.next, c.Key = ownServer, cmp.Or(c.Key, Token(cfg.DataDir))
	}
	return c
}

// keyRenewer reads the config again when the server refuses a key, so that a process
// which is waiting outlives a change of keys.
type keyRenewer struct {
	next   http.RoundTripper
	from   configs.Sources
	choose func(*configs.Config) string
	// renewed replaces the client's own key, once there is one that has worked.
	renewed atomic.Pointer[string]
}

func (k *keyRenewer) RoundTrip(r *http.Request) (*http.Response, error) {
	if key := k.renewed.Load(); key != nil {
		r = withKey(r, *key)
	}
	response, err := k.next.RoundTrip(r)
	refused := func() bool { return err == nil && response.StatusCode == http.StatusUnauthorized }
	if !refused() || r.Body != nil && r.GetBody == nil {
		return response, err
	}
	// The server may be ahead of the process and level with the file, or behind both.
	for _, load := range []func(configs.Sources) (*configs.Config, error){configs.Load, loadCopy} {
		cfg, loadErr := load(k.from)
		if loadErr != nil || k.choose(cfg) == "" || bearer+k.choose(cfg) == r.Header.Get("Authorization") {
			continue
		}
		response.Body.Close()
		if r = withKey(r, k.choose(cfg)); r.GetBody != nil {
			r.Body, _ = r.GetBody() // It is in memory.
		}
		if response, err = k.next.RoundTrip(r); !refused() {
			k.renewed.Store(new(k.choose(cfg)))
			break
		}
	}
	return response, err
}

const bearer = "Bearer "

func withKey(r *http.Request, key string) *http.Request {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", bearer+key)
	return r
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
