package queue

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"iter"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/bridge"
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

// Redis is a Store that any number of nodes can share.
type Redis struct {
	client redis.UniversalClient
	// topic carries notices. Pub/Sub ignores database numbers, so it names its own.
	topic      string
	put, lease *redis.Script
	puts       *batcher[*putCall]
	// own maps each notice that this node has sent and has yet to hear, as encoded, to the notice. It saves decoding them.
	own sync.Map
	// inCluster is set when the one server that the URL names is a node of a cluster.
	inCluster bool
}

// Close drops the connections.
func (r *Redis) Close() error {
	defer r.puts.stop()
	return r.client.Close()
}

// Get implements bridge.Store.
func (r *Redis) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	found := decoded{waits: make([]bridge.Wait, 0, len(ids))}
	err := r.eachRecord(ctx, ids, found.add)
	return found.waits, cmp.Or(err, found.damage)
}

// Sift implements bridge.Store.
func (r *Redis) Sift(ctx context.Context, f bridge.Filter, ids ...string) (passed []string, err error) {
	sieve := newSieve(f)
	err = r.eachRecord(ctx, ids, func(id string, record []byte) {
		if sieve.passes(record) {
			passed = append(passed, id)
		}
	})
	return passed, err
}

// eachRecord calls f with the record of each of the waits that exists.
func (r *Redis) eachRecord(ctx context.Context, ids []string, f func(id string, record []byte)) error {
	pipe := r.client.Pipeline()
	replies := make([]*redis.SliceCmd, len(ids))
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
func (r *Redis) Range(ctx context.Context, s bridge.Span) ([]bridge.Entry, error) {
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
func (r *Redis) Count(ctx context.Context, index string) (int, error) {
	n, err := r.client.ZCard(ctx, keyIndex+index).Result()
	return int(n), redisError(err)
}

// Append implements bridge.Store.
func (r *Redis) Append(ctx context.Context, entries ...bridge.LogEntry) error {
	lines, err := encodeLog(entries)
	if err != nil {
		return err
	}
	notice, err := encodeNotice(bridge.Notice{}, lines)
	if err != nil {
		return err
	}
	pipe := r.client.Pipeline()
	for _, line := range lines {
		pipe.XAdd(ctx, &redis.XAddArgs{Stream: keyLog, Values: []any{"entry", line}})
	}
	pipe.Publish(ctx, r.topic, notice)
	_, err = pipe.Exec(ctx)
	return redisError(err)
}

// Log implements bridge.Store.
func (r *Redis) Log(ctx context.Context) iter.Seq2[bridge.LogEntry, error] {
	return func(yield func(bridge.LogEntry, error) bool) {
		for from := "+"; ; {
			page, err := r.client.XRevRangeN(ctx, keyLog, from, "-", logPage).Result()
			if err != nil {
				yield(bridge.LogEntry{}, redisError(err))
				return
			}
			for _, message := range page {
				if message.ID == from {
					continue // It ended the last page. Redis 6.0 has no range that leaves out its start.
				}
				line, _ := message.Values["entry"].(string)
				if from = message.ID; !yield(decodeLog([]byte(line))) {
					return
				}
			}
			if len(page) < logPage {
				return
			}
		}
	}
}

// Trim implements bridge.Store. It goes by Redis's own clock.
func (r *Redis) Trim(ctx context.Context, before time.Time) error {
	last := strconv.FormatInt(max(before.UnixMilli()-1, 0), 10)
	// Redis 6.0 cannot trim a stream by age in one command.
	for {
		page, err := r.client.XRangeN(ctx, keyLog, "-", last, logPage).Result()
		if err != nil || len(page) == 0 {
			return redisError(err)
		}
		ids := make([]string, len(page))
		for i, message := range page {
			ids[i] = message.ID
		}
		if err := r.client.XDel(ctx, keyLog, ids...).Err(); err != nil {
			return redisError(err)
		}
	}
}

// Lease implements bridge.Store.
func (r *Redis) Lease(ctx context.Context, name, holder string, ttl time.Duration) (bool, error) {
	held, err := r.lease.Run(ctx, r.client, []string{keyLease + name}, holder, ttl.Milliseconds()).Bool()
	return held, redisError(err)
}

// Load implements bridge.Store.
func (r *Redis) Load(ctx context.Context, kind, name string) ([]byte, error) {
	value, err := r.client.HGet(ctx, keyDocs+kind, name).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return value, redisError(err)
}

// Save implements bridge.Store.
func (r *Redis) Save(ctx context.Context, kind, name string, value []byte) error {
	if len(value) == 0 {
		return redisError(r.client.HDel(ctx, keyDocs+kind, name).Err())
	}
	return redisError(r.client.HSet(ctx, keyDocs+kind, name, value).Err())
}

// Names implements bridge.Store.
func (r *Redis) Names(ctx context.Context, kind string) ([]string, error) {
	names, err := r.client.HKeys(ctx, keyDocs+kind).Result()
	slices.Sort(names)
	return names, redisError(err)
}
