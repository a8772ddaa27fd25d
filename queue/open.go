// Package queue holds the two implementations of bridge.Store: Embedded, a file
// that one process owns, and Redis, which any number of nodes share.
package queue

import (
	"context"
	"log/slog"

	"github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/bridge"
)

// Store is either store, open. It also keeps go-redis's types out of other packages,
// each of which would take seconds longer to compile for seeing them.
type Store interface {
	bridge.Store
	// Warnings names each setting of the store that can lose waits.
	Warnings(ctx context.Context) []string
	Close() error
}

// Open opens the Redis at redisURL, or the embedded store in dataDir when that is empty. It never
// falls back from one to the other, which would split the waits in two. The Redis library's own
// messages, of which a process has one stream, go to log at the debug level.
func Open(ctx context.Context, redisURL, dataDir string, log *slog.Logger) (store Store, err error) {
	if redisURL == "" {
		store, err = OpenEmbedded(dataDir)
	} else {
		redis.SetLogger(libraryLog{log})
		store, err = openRedis(ctx, redisURL)
	}
	if err != nil {
		return nil, err
	}
	return store, nil
}
