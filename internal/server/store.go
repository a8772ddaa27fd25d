package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/queue"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/redis"
)

// OpenStore opens Redis if the config has a redis_url, and otherwise the embedded store.
// It never falls back from one to the other, which would split the waits between them.
func OpenStore(ctx context.Context, cfg *configs.Config, log *slog.Logger) (queue.Store, error) {
	if cfg.RedisURL != "" {
		redis.SetLogger(log)
		return redis.Open(ctx, cfg.RedisURL)
	}
	store, err := bolt.Open(cfg.DataDir)
	if err != nil {
		return nil, err
	}
	return store, nil
}

func (s *server) openStore(ctx context.Context) (closeStore func() error, err error) {
	cfg := s.config()
	store, err := OpenStore(ctx, cfg, s.log)
	if errors.Is(err, bolt.ErrLocked) {
		return nil, fmt.Errorf("%w: %w", ErrRunning, err)
	} else if err != nil {
		return nil, err
	}
	for _, warning := range store.Warnings(ctx) {
		s.log.Warn(warning)
	}
	if s.store, s.about.Store = store, "embedded"; cfg.RedisURL != "" {
		s.about.Store = "redis"
	}
	return store.Close, nil
}
