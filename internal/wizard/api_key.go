package wizard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/terminal"
)

const (
	// reloadTimeout is how long a server gets to put an edit of its config in force.
	reloadTimeout = 30 * time.Second
	reloadPoll    = 100 * time.Millisecond
)

// SetAPIKey writes an api_key into the config of a running local server that has none, and returns the
// config once that is in force. The server goes on running, and local commands and agents find the key themselves.
func SetAPIKey(ctx context.Context, cfg *configs.Config, server daemon.Server, out io.Writer) (*configs.Config, error) {
	// A key that is there already may be about to come into force. Another would lock out whoever has read it.
	if len(cfg.APIKey) == 0 {
		if err := (address{"api_key": rand.Text()}).write(cfg.Path); err != nil {
			return nil, fmt.Errorf("set api_key in %s: %w; other keys need one, so set it to a long random secret", cfg.Path, err)
		}
		fmt.Fprintln(out, terminal.Text("Set api_key in "+cfg.Path+", since others will reach this server. Commands and agents here read it themselves."))
	}
	cfg, err := configs.Load(cfg.Sources())
	if err != nil {
		return nil, err
	}
	for giveUp := time.Now().Add(reloadTimeout); time.Now().Before(giveUp); time.Sleep(reloadPoll) {
		if health, err := server.Operator(cfg).Health(ctx); err != nil || health.RequireAPIKey {
			return cfg, err
		}
	}
	return nil, errors.New("the server has not taken up api_key; see `askbridge status`, or restart it with `askbridge stop`")
}
