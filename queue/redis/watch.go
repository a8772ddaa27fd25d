package redis

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

const (
	// pingAfter is how long a subscription may be quiet before Redis is pinged, and then how long the reply may take.
	pingAfter        = 3 * time.Second
	resubscribePause = 100 * time.Millisecond
)

// Watch implements bridge.Store, on one Pub/Sub connection.
func (r *store) Watch(ctx context.Context, f func(bridge.Notice)) {
	for ctx.Err() == nil {
		r.listen(ctx, f)
		select {
		case <-ctx.Done():
		case <-time.After(resubscribePause):
		}
	}
}

// listen returns when its subscription fails or falls silent. go-redis's own check only
// sends pings, so it would stay with a primary that has frozen and been replaced.
func (r *store) listen(ctx context.Context, f func(bridge.Notice)) {
	subscription := r.client.Subscribe(ctx, r.topic)
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for pinged := false; ; {
		received, err := subscription.ReceiveTimeout(ctx, pingAfter)
		if err != nil && (pinged || !errors.Is(err, os.ErrDeadlineExceeded) || subscription.Ping(ctx) != nil) {
			return
		}
		pinged = err != nil
		switch received := received.(type) {
		case *goredis.Subscription:
			r.own.Clear() // What was sent during the gap will never be heard.
			f(bridge.Notice{Missed: true})
		case *goredis.Message:
			f(r.decodeNotice(received.Payload))
		}
	}
}

// encodeNotice returns n as JSON, and the lines of its log, which are encoded only once for both uses.
func encodeNotice(n bridge.Notice) (notice string, lines [][]byte, err error) {
	lines, logErr := queue.EncodeLog(n.Log)
	n.Log = nil
	rest, err := json.Marshal(n)
	if err := cmp.Or(logErr, err); err != nil {
		return "", nil, err
	}
	between := "],"
	if string(rest) == "{}" {
		between = "]"
	}
	return `{"log":[` + string(bytes.Join(lines, []byte(","))) + between + string(rest[1:]), lines, nil
}

func (r *store) decodeNotice(payload string) (n bridge.Notice) {
	if own, ok := r.own.LoadAndDelete(payload); ok {
		return own.(bridge.Notice)
	}
	if json.Unmarshal([]byte(payload), &n) != nil {
		return bridge.Notice{Missed: true}
	}
	return n
}
