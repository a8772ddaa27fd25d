package metrics

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// The outcomes of a delivery.
const (
	outcomeSent      = "sent"
	outcomeRetried   = "retried"
	outcomeThrottled = "throttled"
	outcomeFailed    = "failed"
)

// Store returns a store that counts the changes written through it. Exactly one
// node's write of a change succeeds, so no other node counts the same one.
func (m *Metrics) Store(store bridge.Store) bridge.Store { return countedStore{store, m} }

type countedStore struct {
	bridge.Store
	metrics *Metrics
}

func (s countedStore) Put(ctx context.Context, c bridge.Change) error {
	if err := s.Store.Put(ctx, c); err != nil {
		return err
	}
	for _, entry := range c.Notice.Log {
		switch m, w := s.metrics, c.Wait; entry.Type {
		case bridge.EventCreated:
			m.created.Inc()
		case bridge.EventNotified:
			m.notifications.Inc()
		case bridge.EventResponded:
			m.timeToAnswer.Observe(w.ClosedAt.Sub(w.CreatedAt).Seconds())
		case bridge.EventResolved:
			m.closed.WithLabelValues(string(w.Status)).Inc()
		default:
		}
	}
	return nil
}

// Channel returns a channel that counts its deliveries under a name.
func (m *Metrics) Channel(name string, channel bridge.Channel) bridge.Channel {
	m.deliveryTime.WithLabelValues(name)
	for _, outcome := range []string{outcomeSent, outcomeRetried, outcomeThrottled, outcomeFailed} {
		m.deliveries.WithLabelValues(name, outcome)
	}
	return countedChannel{channel, name, m}
}

type countedChannel struct {
	channel bridge.Channel
	name    string
	metrics *Metrics
}

func (c countedChannel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	started := time.Now()
	receipt, err := c.channel.Sync(ctx, v, last)
	if outcome := outcomeOf(last, receipt, err); outcome != "" {
		c.metrics.deliveries.WithLabelValues(c.name, outcome).Inc()
		c.metrics.deliveryTime.WithLabelValues(c.name).Observe(time.Since(started).Seconds())
	}
	return receipt, err
}

// outcomeOf is empty for a Sync that had nothing to send, or was waiting for its turn.
func outcomeOf(last, receipt bridge.Receipt, err error) string {
	throttled, isThrottled := errors.AsType[*bridge.ThrottledError](err)
	_, isPermanent := errors.AsType[*bridge.PermanentError](err)
	switch {
	case isPermanent:
		return outcomeFailed
	case isThrottled && throttled.Err != nil:
		return outcomeThrottled
	case err != nil && !isThrottled:
		return outcomeRetried
	case slices.Equal(last.Refs, receipt.Refs) && slices.Equal(last.State, receipt.State):
		return ""
	default:
		return outcomeSent
	}
}
