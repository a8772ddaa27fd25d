package doctor

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"

	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/queue"
)

// roomNeeded is about what storing one question takes.
const roomNeeded = 64 << 10

// checkStore opens the store just long enough to read the channels and the people in it.
func checkStore(ctx context.Context, cfg *configs.Config) (channels, people map[string]string, f Finding) {
	f = finding("store", OK, "Redis replies")
	if cfg.RedisURL == "" {
		if _, err := os.Stat(cfg.DataDir); errors.Is(err, fs.ErrNotExist) {
			return nil, nil, finding("store", OK, "embedded, yet to be made in %s", cfg.DataDir)
		}
		f = finding("store", OK, "embedded, in %s", cfg.DataDir)
	}
	store, err := openStore(ctx, cfg)
	if err != nil {
		return nil, nil, finding("store", Fail, "%v", err)
	}
	defer store.Close()
	stored := node.New(store, node.Options{}).Policy
	if channels, err = stored.Settings(ctx, settings.Channels); err == nil {
		people, err = stored.Settings(ctx, settings.People)
	}
	if err != nil {
		f = finding("store", Fail, "%v", err)
	}
	return channels, people, f
}

func openStore(ctx context.Context, cfg *configs.Config) (queue.Store, error) {
	return server.OpenStore(ctx, cfg, slog.New(slog.DiscardHandler))
}

// withRisks returns the store's finding, or in place of a good one what could keep it from holding waits: a full disk, or Redis's settings.
func withRisks(ctx context.Context, cfg *configs.Config, store Finding) (findings []Finding) {
	switch {
	case store.Status != OK:
	case cfg.RedisURL == "":
		if err := checkRoom(cfg.DataDir); err != nil {
			store = finding("store", Fail, "%v; free some space in data_dir, or check its permissions", err)
		}
	default:
		if redis, err := openStore(ctx, cfg); err == nil {
			defer redis.Close()
			for _, warning := range redis.Warnings(ctx) {
				findings = append(findings, finding("store", Warn, "%s", warning))
			}
		}
	}
	if len(findings) == 0 {
		return []Finding{store}
	}
	return findings
}

func checkRoom(dir string) error {
	file, err := os.CreateTemp(dir, "doctor-")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, roomNeeded))
	return errors.Join(err, file.Close())
}
