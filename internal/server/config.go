package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/askbridge/askbridge/configs"
)

// configPollEvery is how often the config file is read. Polling sees every way of
// saving, such as an editor's rename or a remounted secret, on every system.
const configPollEvery = time.Second

// Load reads the config and checks all that a server needs of it, channels included. It sends nothing.
func Load(from configs.Sources) (*configs.Config, []*configs.Channel, error) {
	cfg, err := configs.Load(from)
	if err != nil {
		return nil, nil, err
	}
	set, err := OpenChannels(cfg, nil)
	for _, c := range set.read {
		if reason := set.LeftOut[c.Name]; reason != nil && c.Inherited() {
			cfg.Warnings = append(cfg.Warnings, fmt.Sprintf("%v; mend the setting that it is made of, or add keys under [channels.%s] in %s", reason, c.Name, cfg.Path))
		}
	}
	return cfg, set.read, errors.Join(cfg.CheckServer(), err)
}

func (n *server) warn(cfg *configs.Config) {
	for _, warning := range cfg.Warnings {
		n.log.Warn(warning)
	}
}

// watchConfig puts edits of the config files in force. One that is rejected is tried again at each
// tick, since the fault may lie elsewhere: in the store, or in a file that it names.
func (n *server) watchConfig(ctx context.Context) {
	ticker := time.NewTicker(configPollEvery)
	defer ticker.Stop()
	applied := n.config().Files
	for seen := applied; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := reread(applied)
		// Only text that has stood for a whole tick is read: half a save may be valid TOML.
		settled := maps.Equal(now, seen)
		if seen = now; !settled || maps.Equal(now, applied) && n.rejected.Load() == nil {
			continue
		}
		applied = now
		if err := n.reloadConfig(ctx); err != nil {
			n.reject(ctx, err)
		} else {
			n.keepConfig()
			n.log.Info("the edited config is in force", "path", n.config().Path)
		}
	}
}

// reread returns the files as they are now. One that has gone counts as unchanged, or its keys would go with it.
func reread(files map[string]string) map[string]string {
	now := maps.Clone(files)
	for path := range now {
		if text, err := os.ReadFile(path); err == nil {
			now[path] = string(text)
		}
	}
	return now
}

func (n *server) reloadConfig(ctx context.Context) error {
	old := n.config()
	cfg, _, err := Load(n.from)
	if err != nil {
		return err
	}
	if cfg.Listen != old.Listen || cfg.DataDir != old.DataDir || cfg.RedisURL != old.RedisURL || cfg.MCPPath != old.MCPPath {
		return errors.New("listen, data_dir, redis_url and mcp_path change only with a restart; run `askbridge stop`")
	}
	n.reloading.Lock()
	defer n.reloading.Unlock()
	return n.apply(ctx, cfg)
}
