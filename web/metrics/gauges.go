package metrics

import (
	"cmp"
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
)

// Source is what the gauges are read from.
type Source interface {
	Counts(ctx context.Context) (bridge.Counts, error)
	Backlog(ctx context.Context) (delivery.Backlog, error)
	Channels(ctx context.Context) ([]delivery.ChannelHealth, error)
	Policy() bridge.Policy
}

// readGauges returns the store's state. When it cannot be read, the gauges are
// left out, since a zero would say that nothing is waiting.
func readGauges(ctx context.Context, source Source) prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	set := func(name, help string, value float64) { gauge(name, help).WithLabelValues().Set(value) }

	counts, countsErr := source.Counts(ctx)
	backlog, backlogErr := source.Backlog(ctx)
	channels, channelsErr := source.Channels(ctx)
	up := cmp.Or(countsErr, backlogErr, channelsErr) == nil
	if set("askbridge_store_up", "1 when this node can read the store.", number(up)); !up {
		return registry
	}

	set("askbridge_open_waits", "Waits that are open, on all nodes.", float64(counts.Open))
	set("askbridge_open_waits_limit", "limits.open_waits; 0 is no limit.", float64(source.Policy().OpenWaits))
	set("askbridge_history_waits", "Closed waits that are still stored.", float64(counts.Closed))
	set("askbridge_oldest_open_wait_seconds", "Age of the oldest open wait.", backlog.OldestOpen.Seconds())
	set("askbridge_clock_lag_seconds", "How long the most overdue wait should have been closed.", backlog.Clock.Seconds())

	healthy := gauge("askbridge_channel_healthy", "1 once a channel has been seen to work, and 0 while its last send failed or its listener is down. Absent until either.", "channel", "type")
	queued := gauge("askbridge_queue_length", "Waits with a change that a channel has yet to show.", "channel")
	lag := gauge("askbridge_queue_lag_seconds", "How long a channel has owed a change at the head of its queue.", "channel")
	for _, c := range channels {
		if c.State != delivery.ChannelUnknown {
			healthy.WithLabelValues(c.Name, c.Type).Set(number(c.State == delivery.ChannelOK))
		}
		queued.WithLabelValues(c.Name).Set(float64(c.Queued))
		lag.WithLabelValues(c.Name).Set(backlog.Channels[c.Name].Seconds())
	}
	return registry
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
