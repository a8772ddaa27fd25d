package server

import (
	"context"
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
