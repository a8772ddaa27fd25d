package delivery

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
)

// threadSearch is how many of a thread's first waits are searched for one that a channel has shown.
const threadSearch = 10

// threadStart returns the receipt of the first message that a channel has for w's
// thread. It is empty when there is none before w.
func (s *Dispatcher) threadStart(ctx context.Context, w bridge.Wait, channel string) (bridge.Receipt, error) {
	if w.Question.Thread.ID == "" {
		return bridge.Receipt{}, nil
	}
	first, err := s.store.List(ctx, bridge.Span{Index: bridge.ThreadIndex(w.Asker, w.Question.Thread.ID), Limit: threadSearch})
	for _, earlier := range first {
		if earlier.ID == w.ID {
			break
		}
		if receipt := earlier.Deliveries[channel].Receipt; len(receipt.Refs) > 0 {
			return receipt, nil
		}
	}
	return bridge.Receipt{}, err
}
