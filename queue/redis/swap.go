package redis

import (
	"context"
	_ "embed"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

//go:embed swap.lua
var swapSource string

// Swap implements bridge.Store.
func (r *store) Swap(ctx context.Context, swaps []bridge.Swap, entries ...bridge.LogEntry) error {
	notice, lines, err := encodeNotice(queue.SwapNotice(swaps, entries))
	if err != nil {
		return err
	}
	keys, args := []string{keyLog}, []any{r.topic, notice}
	for _, s := range swaps {
		keys, args = append(keys, keyDocs+s.Kind), append(args, s.Name, s.Old, s.New)
	}
	for _, line := range lines {
		args = append(args, line)
	}
	done, err := r.swap.Run(ctx, r.client, keys, args...).Bool()
	if err == nil && !done {
		return bridge.ErrConflict
	}
	return redisError(err)
}
