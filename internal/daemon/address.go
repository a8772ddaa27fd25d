// Package daemon finds the local server, and starts one in the background when there is none.
package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
	"github.com/askbridge/askbridge/web/client"
)

const probeTimeout = 3 * time.Second

// ErrNotRunning means that no server answers on this machine.
var ErrNotRunning = errors.New("no server is running; start one with `askbridge serve`, or by asking a question")

func addressFile(dataDir string) string { return filepath.Join(dataDir, "address") }

// StoreID stands for the store that a config names, with no secret in it. It tells
// this user's server from someone else's on the same port.
func StoreID(cfg *configs.Config) string {
	place := cfg.DataDir
	if redis, err := url.Parse(cfg.RedisURL); cfg.RedisURL != "" && err == nil {
		place = redis.Host + redis.Path
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(place)))
}

// Announce writes a server's URL where local clients look first.
func Announce(cfg *configs.Config, url string) error {
	return edit.Replace(addressFile(cfg.DataDir), url+"\n"+StoreID(cfg)+"\n")
}

// Withdraw undoes Announce, unless another node that shares the folder has announced itself since.
func Withdraw(dataDir, url string) {
	if url != "" && announced(dataDir).URL == url {
		_ = os.Remove(addressFile(dataDir)) // A stale address is probed, and passed over.
	}
}

func announced(dataDir string) Server {
	data, _ := os.ReadFile(addressFile(dataDir))
	url, storeID, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	return Server{URL: url, StoreID: storeID}
}

// LocalURL returns the URL by which this machine reaches a server that listens on address.
func LocalURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// Server is one that has answered.
type Server struct{ URL, Version, StoreID string }

// Find returns the server that ASKBRIDGE_URL names or that was joined, or else this account's own.
// It sends no key, since whatever holds the port may be another account's program.
func Find(ctx context.Context, cfg *configs.Config) (Server, error) {
	if cfg.UsesJoined() {
		return findJoined(ctx, *cfg.Joined)
	} else if cfg.URL != "" {
		return Probe(ctx, cfg.URL)
	}
	for _, candidate := range []Server{announced(cfg.DataDir), {URL: LocalURL(cfg.Listen), StoreID: StoreID(cfg)}} {
		if candidate.URL == "" || strings.HasSuffix(candidate.URL, ":0") {
			continue
		}
		configured := candidate.StoreID == StoreID(cfg) && candidate.URL == LocalURL(cfg.Listen)
		switch server, err := probe(ctx, candidate.URL, ownServer); {
		case err == nil && server.StoreID == candidate.StoreID:
			return server, nil
		case configured && errors.Is(err, errOtherAccount):
			return Server{}, fmt.Errorf("the program at %s is another account's, so nothing was sent to it; "+
				"choose another port with listen in the config, or to use that server set ASKBRIDGE_URL=%[1]s and its key", candidate.URL)
		case configured && err == nil:
			return Server{}, fmt.Errorf("the askbridge at %s has another store, and may be someone else's; "+
				"to use it set ASKBRIDGE_URL=%[1]s, or choose another port with listen in the config", server.URL)
		}
	}
	return Server{}, ErrNotRunning
}

// Probe checks that askbridge answers at url.
func Probe(ctx context.Context, url string) (Server, error) {
	return probe(ctx, url, http.DefaultTransport)
}

func probe(ctx context.Context, url string, transport http.RoundTripper) (Server, error) {
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	switch health, err := (&client.Client{URL: url, HTTP: &http.Client{Transport: transport, CheckRedirect: refuseRedirect}}).Health(limited); {
	case errors.Is(err, context.DeadlineExceeded):
		return Server{}, errors.Join(client.ErrUnreachable, errors.New(url+" does not reply"))
	case err != nil:
		return Server{}, err
	case health.Name != "askbridge":
		return Server{}, errors.New("the server at " + url + " is not askbridge; check ASKBRIDGE_URL")
	default:
		return Server{URL: url, Version: health.Version, StoreID: health.StoreID}, nil
	}
}
