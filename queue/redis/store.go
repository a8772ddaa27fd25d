// Package redis is the store that any number of nodes share. It works with one Redis, Sentinel or Cluster.
package redis

import (
	"context"
	_ "embed"
	"errors"
	"iter"
	"slices"
	"strconv"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

// The keys in Redis. They share one hash tag, so that one script can reach them all in a cluster.
const (
	keyFormat = "{askbridge}:format" // string
	keyLog    = "{askbridge}:log"    // stream
	keyWait   = "{askbridge}:wait:"  // hash for each wait
	keyIndex  = "{askbridge}:index:" // sorted set for each index
	keyLease  = "{askbridge}:lease:" // string for each lease
	keyDocs   = "{askbridge}:docs:"  // hash for each kind
)

//go:embed lease.lua
var leaseSource string

// store is not exported, because a package that can see go-redis's types takes seconds longer to compile.
type store struct {
	queue.Reader
	client goredis.UniversalClient
	// topic carries notices. Its name includes the database number, since all databases share Pub/Sub.
	topic            string
	put, swap, lease *goredis.Script
	puts             *queue.Batcher[*putCall]
	// own holds the notices that this node has published and not yet received, keyed by their JSON. It saves decoding them.
	own sync.Map
	// inCluster is set when the one server that the URL names is a node of a cluster.
	inCluster bool
}

// Close drops the connections.
func (r *store) Close() error {
	defer r.puts.Stop()
	return r.client.Close()
}

// eachRecord is a [queue.Reader].
func (r *store) eachRecord(ctx context.Context, ids []string, f func(id string, record []byte)) error {
	pipe := r.client.Pipeline()
	replies := make([]*goredis.SliceCmd, len(ids))
	for i, id := range ids {
		// HGET would make an error of a missing wait.
		replies[i] = pipe.HMGet(ctx, keyWait+id, "record")
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return redisError(err)
	}
	var buffer []byte
	for i, reply := range replies {
		if record, ok := reply.Val()[0].(string); ok {
			buffer = append(buffer[:0], record...)
			f(ids[i], buffer)
		}
	}
	return nil
}

// Range implements bridge.Store.
func (r *store) Range(ctx context.Context, s bridge.Span) ([]bridge.Entry, error) {
	read, stop := r.client.ZRangeWithScores, -1
	if s.NewestFirst {
		read = r.client.ZRevRangeWithScores
	}
	if s.Limit > 0 {
		stop = s.Offset + s.Limit - 1
	}
	members, err := read(ctx, keyIndex+s.Index, int64(s.Offset), int64(stop)).Result()
	var entries []bridge.Entry
	for _, m := range members {
		entries = append(entries, bridge.Entry{ID: m.Member.(string), At: time.UnixMicro(int64(m.Score)).UTC()})
	}
	return entries, redisError(err)
}

// Count implements bridge.Store.
func (r *store) Count(ctx context.Context, index string) (int, error) {
	n, err := r.client.ZCard(ctx, keyIndex+index).Result()
	return int(n), redisError(err)
}

// Append implements bridge.Store.
func (r *store) Append(ctx context.Context, entries ...bridge.LogEntry) error {
	notice, lines, err := encodeNotice(bridge.Notice{Log: entries})
	if err != nil {
		return err
	}
	pipe := r.client.Pipeline()
	for _, line := range lines {
		pipe.XAdd(ctx, &goredis.XAddArgs{Stream: keyLog, Values: []any{"entry", line}})
	}
	pipe.Publish(ctx, r.topic, notice)
	_, err = pipe.Exec(ctx)
	return redisError(err)
}

// Log implements bridge.Store.
func (r *store) Log(ctx context.Context) iter.Seq2[bridge.LogEntry, error] {
	return func(yield func(bridge.LogEntry, error) bool) {
		for from := "+"; ; {
			page, err := r.client.XRevRangeN(ctx, keyLog, from, "-", queue.LogPage).Result()
			if err != nil {
				yield(bridge.LogEntry{}, redisError(err))
				return
			}
			for _, message := range page {
				if message.ID == from {
					continue // It ended the last page. Redis 6.0 has no range that leaves out its start.
				}
				line, _ := message.Values["entry"].(string)
				if from = message.ID; !yield(queue.DecodeLog([]byte(line))) {
					return
				}
			}
			if len(page) < queue.LogPage {
				return
			}
		}
	}
}

// Trim implements bridge.Store. It goes by Redis's own clock.
func (r *store) Trim(ctx context.Context, before time.Time) error {
	last := strconv.FormatInt(max(before.UnixMilli()-1, 0), 10)
	// Redis 6.0 cannot trim a stream by age in one command.
	for from := "-"; ; {
		page, err := r.client.XRangeN(ctx, keyLog, from, last, queue.LogPage).Result()
		var ids []string
		for _, message := range page {
			line, _ := message.Values["entry"].(string)
			if entry, err := queue.DecodeLog([]byte(line)); err != nil || !entry.IsChange() {
				ids = append(ids, message.ID)
			}
			from = message.ID
		}
		if len(ids) > 0 {
			err = r.client.XDel(ctx, keyLog, ids...).Err()
		}
		if err != nil || len(page) < queue.LogPage {
			return redisError(err)
		}
	}
}

// Lease implements bridge.Store.
func (r *store) Lease(ctx context.Context, name, holder string, ttl time.Duration) (bool, error) {
	held, err := r.lease.Run(ctx, r.client, []string{keyLease + name}, holder, ttl.Milliseconds()).Bool()
	return held, redisError(err)
}

// Load implements bridge.Store.
func (r *store) Load(ctx context.Context, kind, name string) ([]byte, error) {
	value, err := r.client.HGet(ctx, keyDocs+kind, name).Bytes()
	if errors.Is(err, goredis.Nil) {
		return nil, nil
	}
	return value, redisError(err)
}

// Save implements bridge.Store.
func (r *store) Save(ctx context.Context, kind, name string, value []byte) error {
	if len(value) == 0 {
		return redisError(r.client.HDel(ctx, keyDocs+kind, name).Err())
	}
	return redisError(r.client.HSet(ctx, keyDocs+kind, name, value).Err())
}

// Names implements bridge.Store.
func (r *store) Names(ctx context.Context, kind string) ([]string, error) {
	names, err := r.client.HKeys(ctx, keyDocs+kind).Result()
	slices.Sort(names)
	return names, redisError(err)
}
