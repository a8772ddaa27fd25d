// Package metrics serves Prometheus metrics.
//
// Counters and histograms count only what this node did, so they are summed over
// the nodes. Gauges are read from the store at each scrape, so every node gives the same.
package metrics

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/web/rest"
)

// scrapeTimeout keeps a store that hangs from failing the whole scrape.
const scrapeTimeout = 3 * time.Second

// Metrics is one node's counts.
type Metrics struct {
	registry *prometheus.Registry

	created, notifications prometheus.Counter
	closed, deliveries     *prometheus.CounterVec
	timeToAnswer           prometheus.Histogram
	deliveryTime           *prometheus.HistogramVec
}

// New returns metrics that count what passes through [Metrics.Store] and [Metrics.Channel].
func New(version string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGauge(prometheus.GaugeOpts{
		Name: "askbridge_build_info", Help: "Always 1; the label gives the version.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	m := &Metrics{
		registry: registry,
		created:  with.NewCounter(prometheus.CounterOpts{Name: "askbridge_waits_created_total", Help: "Waits that this node stored."}),
		closed: with.NewCounterVec(prometheus.CounterOpts{
			Name: "askbridge_waits_closed_total", Help: "Waits that this node closed, by how they ended.",
		}, []string{"status"}),
		notifications: with.NewCounter(prometheus.CounterOpts{Name: "askbridge_notifications_total", Help: "Notifications that this node stored."}),
		timeToAnswer: with.NewHistogram(prometheus.HistogramOpts{
			Name: "askbridge_time_to_answer_seconds", Help: "Time from a question to its answer.",
			Buckets: []float64{5, 15, 30, 60, 120, 300, 600, 1800, 3600, 4 * 3600, 12 * 3600, 24 * 3600},
		}),
		deliveries: with.NewCounterVec(prometheus.CounterOpts{
			Name: "askbridge_deliveries_total", Help: "This node's attempts to post or update a card, by outcome.",
		}, []string{"channel", "outcome"}),
		deliveryTime: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "askbridge_delivery_duration_seconds", Help: "Time that one such attempt took.",
			Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30},
		}, []string{"channel"}),
	}
	// A series that first appears at 1 shows no increase.
	for _, status := range []bridge.Status{bridge.Answered, bridge.Expired, bridge.Canceled, bridge.Interrupted} {
		m.closed.WithLabelValues(string(status))
	}
	return m
}

// Routes serves the metrics, also at the path where ai-intervention-agent has its own.
func (m *Metrics) Routes(source Source) []rest.Route {
	scrape := func(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
		ctx, cancel := context.WithTimeout(r.Context(), scrapeTimeout)
		defer cancel()
		promhttp.HandlerFor(prometheus.Gatherers{m.registry, readGauges(ctx, source)}, promhttp.HandlerOpts{}).ServeHTTP(w, r)
		return nil
	}
	return []rest.Route{
		{Pattern: "GET /metrics", Allow: rest.Operator | rest.Viewer, Handle: scrape},
		{Pattern: "GET /api/system/metrics", Allow: rest.Operator | rest.Viewer, Handle: scrape},
	}
}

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
