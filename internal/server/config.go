package server

import (
	"cmp"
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
	channels, err := check(cfg)
	return cfg, channels, err
}

func check(cfg *configs.Config) ([]*configs.Channel, error) {
	set, err := OpenChannels(cfg, nil)
	for _, c := range set.read {
		if reason := set.LeftOut[c.Name]; reason != nil && c.Inherited() {
			cfg.Warnings = append(cfg.Warnings, fmt.Sprintf("%v; mend the setting that it is made of, or add keys under [channels.%s] in %s", reason, c.Name, cfg.Path))
		}
	}
	return set.read, errors.Join(cfg.CheckServer(), err)
}

func (s *server) warn(warnings []string) {
	for _, warning := range warnings {
		s.log.Warn(warning)
	}
}

// watchConfig puts edits of the config files in force. One that is rejected is tried again at each
// tick, since the fault may lie elsewhere: in the store, or in a file that it names.
func (s *server) watchConfig(ctx context.Context) {
	ticker := time.NewTicker(configPollEvery)
	defer ticker.Stop()
	applied := s.config().Files
	for seen := applied; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// With the file deleted, any reload would turn the keys off.
		path := s.config().Path
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) && applied[path] != "" {
			continue
		}
		now := reread(applied)
		// Load only text that has not changed for a whole tick, since a half-written file may be valid TOML.
		settled := maps.Equal(now, seen)
		if seen = now; !settled || maps.Equal(now, applied) && s.rejected.Load() == nil {
			continue
		}
		applied = now
		// The file is not read again, since by now it may be gone or half written.
		cfg, err := configs.LoadText(s.config().Sources(), []byte(now[path]))
		if err == nil {
			err = s.reloadConfig(ctx, cfg)
		}
		if err != nil {
			s.reject(ctx, cfg, err)
		} else {
			applied = s.config().Files // The edit may name other files.
			s.keepConfig()
			s.core.Delivery.AwaitRoutes(ctx)
			s.log.Info("the edited config is in force", "path", s.config().Path)
		}
	}
}

// reread returns the files as they are now. A missing file counts as unchanged.
func reread(files map[string]string) map[string]string {
	now := maps.Clone(files)
	for path := range now {
		if text, err := os.ReadFile(path); err == nil {
			now[path] = string(text)
		}
	}
	return now
}

func (s *server) reloadConfig(ctx context.Context, cfg *configs.Config) error {
	if _, err := check(cfg); err != nil {
		return err
	}
	old := s.config()
	if cfg.Listen != old.Listen || cfg.ReplyListen != old.ReplyListen || cfg.DataDir != old.DataDir || cfg.RedisURL != old.RedisURL || cfg.MCPPath != old.MCPPath {
		return errors.New("listen, reply_listen, data_dir, redis_url and mcp_path change only with a restart; run `askbridge stop`")
	}
	s.reloading.Lock()
	defer s.reloading.Unlock()
	return s.apply(ctx, cfg)
}

// rejectedEdit is an edit of the config that is not in force. It can still shut people out,
// since whoever removes someone believes that it has worked.
type rejectedEdit struct {
	reason string
	// parsed is the latest such edit that was valid TOML, and nil if none was.
	parsed    *configs.Config
	announced bool
}

// ConfigError implements api.Admin.
func (s *server) ConfigError() string {
	if rejected := s.rejected.Load(); rejected != nil {
		return rejected.reason
	}
	return ""
}

// reject keeps the old settings in force, but shuts out those whom the edit removes. It tells people once.
// parsed is nil if the edit is not valid TOML.
func (s *server) reject(ctx context.Context, parsed *configs.Config, reason error) {
	last := *cmp.Or(s.rejected.Load(), &rejectedEdit{})
	edit := rejectedEdit{reason: reason.Error(), parsed: cmp.Or(parsed, last.parsed), announced: true}

	s.reloading.Lock()
	s.rejected.Store(&edit)
	s.setAccess(s.core.Policy.SetPolicy)
	s.reloading.Unlock()

	if edit.reason != last.reason {
		s.log.Error("the edited config is not in force; the old one stays", "error", reason)
	}
	if last.announced {
		return
	}
	const message = "The edited config is not in force. The old one stays until this is mended:\n\n"
	if s.core.Delivery.Announce(ctx, message+"```\n"+edit.reason+"\n```") != nil {
		s.rejected.Store(&rejectedEdit{reason: edit.reason, parsed: edit.parsed}) // The next try at the edit announces it.
	}
}
