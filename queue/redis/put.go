package redis

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

//go:embed put.lua
var putSource string

// putCall is one run of put.lua.
type putCall struct {
	keys     []string
	args     []any
	notice   string
	deadline time.Time
	outcome  int
}

// Put implements bridge.Store.
func (r *store) Put(ctx context.Context, c bridge.Change) error {
	call, err := r.encodePut(c)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(ctx, call.deadline)
	defer cancel()
	r.own.Store(call.notice, c.Notice)
	if err = r.puts.Do(ctx, call); err != nil && ctx.Err() == nil {
		// Retry outside the pipeline, where go-redis loads a missing script and follows a failover. The script is idempotent.
		call.outcome, err = r.put.Run(ctx, r.client, call.keys, call.args...).Int()
	}
	if err != nil || call.outcome != 0 {
		r.own.Delete(call.notice)
	}
	switch {
	case err != nil:
		return redisError(err)
	case call.outcome < 0:
		return bridge.ErrConflict
	case call.outcome > 0:
		return &bridge.FullError{Index: c.Indexes[call.outcome-1].Index}
	}
	return nil
}

func (r *store) encodePut(c bridge.Change) (*putCall, error) {
	var record []byte
	notice, lines, err := encodeNotice(c.Notice)
	if err == nil && c.Wait != nil {
		record, err = queue.EncodeWait(c.Wait)
	}
	if err != nil {
		return nil, err
	}

	keys := append(make([]string, 0, 2+len(c.Indexes)), keyWait+c.ID, keyLog)
	args := append(make([]any, 0, 7+2*len(c.Indexes)+len(lines)), c.ID, c.Version, c.Stamp, record, r.topic, notice, c.Follows)
	for _, entry := range c.Indexes {
		score := ""
		if !entry.At.IsZero() {
			score = strconv.FormatInt(entry.At.UnixMicro(), 10)
		}
		keys, args = append(keys, keyIndex+entry.Index), append(args, score, entry.Cap)
	}
	for _, line := range lines {
		args = append(args, line)
	}
	return &putCall{keys: keys, args: args, notice: notice, deadline: time.Now().Add(commandTimeout)}, nil
}

// sendPuts runs the calls in one pipeline, by the earliest of their deadlines.
func (r *store) sendPuts(calls []*putCall) []error {
	oldest := slices.MinFunc(calls, func(a, b *putCall) int { return a.deadline.Compare(b.deadline) })
	ctx, cancel := context.WithDeadline(context.Background(), oldest.deadline)
	defer cancel()
	pipe := r.client.Pipeline()
	replies := make([]*goredis.Cmd, len(calls))
	for i, call := range calls {
		replies[i] = r.put.EvalSha(ctx, pipe, call.keys, call.args...)
	}
	_, _ = pipe.Exec(ctx) // Each reply has its own error.
	errs := make([]error, len(calls))
	for i, call := range calls {
		call.outcome, errs[i] = replies[i].Int()
	}
	return errs
}
